// `rpgdb shell`: the panes under their tabs, and the keys and commands that are common to them.
#include "dbms/session/tests.hpp"
#include "dbms/storage/files.hpp"
#include "grammar/text.hpp"
#include "shell/screens/browser.hpp"
#include "shell/screens/console.hpp"
#include "shell/screens/frame.hpp"
#include "shell/screens/gauge.hpp"
#include "shell/screens/grid.hpp"
#include "shell/screens/help.hpp"
#include "shell/screens/map_pane.hpp"
#include "shell/screens/play_pane.hpp"

#include <fmt/core.h>

#include <utility>

#include <unistd.h>

namespace rpgdb::screens {
namespace {

using namespace std::chrono_literals;

constexpr std::array<const char*, 6> tab_names{"Help", "Console", "Rows", "Browse", "Map", "Play"};
/// The sections of docs/shell.md.
constexpr std::array<const char*, 6> tab_topics{"Overview",    "The console", "The grid",
                                                "The browser", "The map",     "The play screen"};
constexpr int undo_key = 7;
constexpr int redo_key = 8;
constexpr int export_key = 9;

std::unique_ptr<session::Game> new_game(session::Session& session, std::uint64_t seed,
                                        const compiler::Options& options) {
    return std::make_unique<session::Game>(session.world(), seed, machine::Audience::viewer, options);
}

class Workbench : public Frame {
public:
    Workbench(Desk& desk, Exporter exporter)
        : Frame(desk), desk_(desk), exporter_(std::move(exporter)), gauge_(desk), help_(desk),
          console_(desk, commands()), grid_(desk), browser_(desk), map_(desk), play_(desk, new_game, 1) {
        desk.before_change = [this] { gauge_.stop(); };
        desk.before_play_query = [this] { play_.play().publish(); };
        browser_.submit = [this](const std::string& text) { console_.submit(text); };
        greet();
    }

private:
    void greet() {
        const std::string title = storage::to_text(desk_.world().connection().value("SELECT title FROM game"));
        desk_.log({{title, theme::strong},
                   {fmt::format(
                        " · {}, {}, {}", counted(desk_.atlas().zones().size(), "zone"),
                        counted(desk_.catalog().definitions().names(catalog::Definition::Kind::table).size(), "table"),
                        counted(desk_.catalog().definitions().names(catalog::Definition::Kind::rule).size(), "rule")),
                    theme::faint}});
        desk_.log({{"Each change is saved at once, and can be undone. Try:", theme::faint}});
        Line example{{"  "}};
        desk_.log(example += highlighted_line("SELECT terrain, count(*) FROM geo GROUP BY terrain;"));
    }

    std::vector<DotCommand> commands() {
        using Text = const std::string&;
        const auto names = [this] { return browser_.names(); };
        const auto opening = [this](Tab tab, const std::function<void(Text)>& seek) {
            return [=, this](Text what) {
                if (!what.empty()) {
                    seek(what);
                }
                show(tab);
            };
        };
        return {
            {".browse", "[NAME]  tables, rules and events",
             opening(Tab::browse, [this](Text name) { browser_.open(name); }), names},
            {".clear", "empty the transcript", [this](Text) { desk_.clear_transcript(); }},
            {".edit", "[NAME]  in $EDITOR", [this](Text name) { edit(name); }, names},
            {".export", "[FILE]  write the Spectrum's disk", [this](Text path) { export_game(path, true); }},
            {".help", "[TOPIC]  the manual",
             [this](Text topic) {
                 topic.empty() ? help_.turn_to("Dot commands") : help_.open(topic);
                 show(Tab::help);
             }},
            {".map", "[PLACE]  see and paint the map", opening(Tab::map, [this](Text place) { map_.go(place); })},
            {".output", "[FILE]  write the last result", [this](Text path) { grid_.export_rows(path); }},
            {".play", "[PLACE]  play the game",
             opening(Tab::play,
                     [this](Text place) { desk_.start_cell = to_text(desk_.atlas().name(map_.find(place))); })},
            {".quit", "leave", [](Text) { throw Closed(); }},
            {".read", "FILE  run a file of RQL", [this](Text path) { read(path); }},
            {".record", "[FILE]  write the play as a script", [this](Text path) { play_.record(path); }},
            {".redo", "redo what was undone", [this](Text) { desk_.redo(); }},
            {".rows", "the last result, in the grid", [this](Text) { show(Tab::rows); }},
            {".tables", "list the tables", [this](Text) { console_.submit("SHOW TABLES;"); }},
            {".test", "[WORD]  run the world's TESTs", [this](Text word) { run_tests(word); }},
            {".undo", "undo the last change", [this](Text) { desk_.undo(); }},
            {".watch", "[EXPRESSION]  show it beside the game",
             [this](Text expression) {
                 play_.watch(expression);
                 show(Tab::play);
             }},
        };
    }

    void edit(const std::string& name) {
        if (const auto text = name.empty() ? edit_outside(desk_, "") : browser_.edit(text::lower(name))) {
            console_.submit(*text);
        }
    }

    void read(const std::string& path) {
        if (path.empty()) {
            throw Error("say which file to read", ".read FILE");
        }
        desk_.run_file(path_from(path));
    }

    void run_tests(const std::string& only) {
        std::vector<session::TestResult> results;
        desk_.attend([&] {
            desk_.session().transact(query::Access::read,
                                     [&] { results = session::run_tests(desk_.world(), {.only = only}); });
        });
        std::size_t passed = 0;
        for (const session::TestResult& result : results) {
            passed += result.failure ? 0 : 1;
            for (const std::string& line :
                 result.failure ? split(result.name + ": " + result.failure->what()) : std::vector<std::string>()) {
                desk_.tell({{line, line.starts_with(' ') ? theme::plain : theme::error}});
            }
        }
        desk_.tell({{fmt::format("{} of {} passed", passed, counted(results.size(), "test")),
                     passed == results.size() && passed > 0 ? theme::good : theme::error}});
    }

    /// It asks where once, and after that one key is enough.
    void export_game(const std::string& given, bool may_ask) {
        if (!given.empty() || may_ask || disk_.empty()) {
            const std::string usual = std::filesystem::path(name()).replace_extension(".trd");
            const auto path = prompt_for_file(desk_, "Export the game to", disk_.empty() ? usual : disk_, given);
            if (!path) {
                return;
            }
            disk_ = *path;
        }
        std::string report;
        try {
            desk_.attend([&] { report = exporter_(desk_.session(), disk_); });
        } catch (const Error&) {
            disk_.clear();
            throw;
        }
        desk_.tell_done("Exported " + disk_);
        for (const std::string& line : split(text::trim(report))) {
            desk_.tell({{"  " + line, theme::faint}});
        }
    }

    [[nodiscard]] std::string name() const {
        const std::filesystem::path whole = std::filesystem::absolute(desk_.path).lexically_normal();
        return (whole.has_filename() ? whole : whole.parent_path()).filename();
    }

    void show(Tab tab) { desk_.tab = tab; }

    Pane& pane() override {
        if (desk_.tab != current_) {
            former_ = std::exchange(current_, desk_.tab);
        }
        const std::array<Pane*, 6> panes{&help_, &console_, &grid_, &browser_, &map_, &play_};
        return *panes.at(static_cast<std::size_t>(desk_.tab));
    }

    void draw_bars(Area top, Area bottom) override {
        Terminal& terminal = desk_.terminal;
        buttons_.clear();
        const auto button = [&](Area& bar, int number, const std::string& label, const Style& key, const Style& words) {
            const Area before = bar;
            bar = terminal.write(bar, {{fmt::format(" F{}", number), key}, {" " + label + " ", words}});
            buttons_.emplace_back(Area{before.x, before.y, bar.x - before.x, 1}, number);
        };
        for (int tab = 0; tab < std::ssize(tab_names); ++tab) {
            const bool is_open = tab == static_cast<int>(desk_.tab);
            button(top, tab + 1, tab_names[tab], is_open ? theme::chosen : theme::bar_key,
                   is_open ? theme::chosen : theme::bar);
        }
        const Run state = !is_writable_       ? Run{" read-only ", theme::bar_bad}
                          : desk_.is_saving() ? Run{" saving… ", theme::bar_key}
                                              : Run{" ✓ saved ", theme::bar_good};
        terminal.write(top.take_right(columns_of(state.text)), {state});
        terminal.write(top, {{fitted(name_, top.width, Align::right), theme::bar}});

        const auto step = [&](int number, const char* label, std::size_t count) {
            button(bottom, number, count == 0 ? label : fmt::format("{} {}", label, count),
                   count == 0 ? theme::bar_faint : theme::bar_key, count == 0 ? theme::bar_faint : theme::bar);
        };
        step(undo_key, "Undo", desk_.history().undo_count());
        step(redo_key, "Redo", desk_.history().redo_count());
        button(bottom, export_key, "Export", theme::bar_key, theme::bar);
        const Line budget = gauge_.line(bottom.width);
        terminal.write(bottom.take_right(columns_of(budget)), budget);
    }

    /// The number of the function key that a key or a click stands for, or 0.
    [[nodiscard]] int function_of(const Key& key) const {
        for (const auto& [area, number] : buttons_) {
            if (key.code == function_key(number) || key.code == alt('0' + number) ||
                (key.code == Key::press && area.holds(key.at))) {
                return number;
            }
        }
        return 0;
    }

    bool intercept(const Key& key) override {
        if (key.code == Key::idle) {
            desk_.look_now_and_then();
            gauge_.tend();
            return false;
        }
        switch (const int number = function_of(key)) {
        case 0: return false;
        case undo_key: desk_.undo(); break;
        case redo_key: desk_.redo(); break;
        case export_key: export_game("", false); break;
        default: show(static_cast<Tab>(number - 1));
        }
        return true;
    }

    void fall_back(const Key& key) override {
        switch (key.code) {
        case Key::escape:
            show(desk_.tab == Tab::help || (desk_.tab == Tab::rows && former_ != Tab::help) ? former_ : Tab::console);
            break;
        case ctrl('c'):
        case ctrl('d'): show(Tab::console); break;
        case 'u': desk_.undo(); break;
        case 'U': desk_.redo(); break;
        case '?':
            help_.turn_to(tab_topics.at(static_cast<std::size_t>(desk_.tab)));
            show(Tab::help);
            break;
        default: break;
        }
    }

    [[nodiscard]] std::chrono::milliseconds patience() const override { return gauge_.is_current() ? 1000ms : 200ms; }

    Desk& desk_;
    Exporter exporter_;
    Gauge gauge_;
    Help help_;
    Console console_;
    Grid grid_;
    Browser browser_;
    MapPane map_;
    PlayPane play_;
    Tab current_ = Tab::console;
    Tab former_ = Tab::console;
    std::string name_ = name();
    bool is_writable_ = access(desk_.path.c_str(), W_OK) == 0;
    std::string disk_;
    std::vector<std::pair<Area, int>> buttons_;
};

} // namespace

bool has_terminal() {
    return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
}

void run_shell(const std::string& path, const Exporter& exporter) {
    auto opened = std::make_unique<session::Session>(path);
    Terminal terminal;
    Desk desk(path, std::move(opened), terminal);
    Workbench(desk, exporter).run();
}

} // namespace rpgdb::screens
