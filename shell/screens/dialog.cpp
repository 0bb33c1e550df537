#include "shell/screens/dialog.hpp"

#include "dbms/catalog/schema.hpp"
#include "dbms/storage/files.hpp"
#include "grammar/text.hpp"
#include "shell/screens/completion.hpp"
#include "shell/screens/editor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <unistd.h>

namespace rpgdb::screens {
namespace {

void draw_prompt(Desk& desk, const Prompt& asked, const Editor& editor, const Choices& choices, int chosen) {
    Terminal& terminal = desk.terminal;
    desk.draw();
    Area screen = terminal.area();
    screen.take_bottom(1);
    const std::string label = " " + asked.label + " ";
    const int indent = std::min(columns_of(label), screen.width * 3 / 4);
    const auto layout = editor.lay_out(screen.width - indent - 1, Editor::Look{asked.is_rql});
    Area field = screen.take_bottom(std::min(static_cast<int>(layout.rows.size()), screen.height / 2));
    terminal.fill(field, theme::plain);
    terminal.write(field.take_left(indent), {{fitted(label, indent), theme::accent}});
    const int first = scrolled(0, layout.cursor.y, field.height);
    terminal.write(field, layout.rows, first);
    draw_choices(terminal, {field.x - 1, field.y - std::min(static_cast<int>(choices.size()), list_rows)}, choices,
                 chosen);
    terminal.place_cursor(Point{field.x + layout.cursor.x, field.y + layout.cursor.y - first});
    terminal.show();
}

} // namespace

void draw_choices(Terminal& terminal, Point corner, const Choices& choices, int chosen) {
    constexpr int widest = 36;
    int values = 0;
    int notes = 0;
    for (const Choice& choice : choices) {
        values = std::clamp(columns_of(choice.value), values, widest);
        notes = std::clamp(columns_of(choice.note), notes, widest);
    }
    const int width = values + notes + 4;
    const int count = static_cast<int>(choices.size());
    const Area box{std::max(std::min(corner.x, terminal.area().width - width), 0), corner.y,
                   std::min(width, terminal.area().width), std::min(count, list_rows)};
    const int first = scrolled(0, std::max(chosen, 0), box.height);
    for (int row = 0; row < box.height; ++row) {
        const Choice& choice = choices[first + row];
        const bool is_chosen = first + row == chosen;
        const bool has_more = row == box.height - 1 && first + box.height < count;
        terminal.write(
            box.row(row),
            {{" " + fitted(choice.value, values) + "  ", is_chosen ? theme::chosen : theme::bar},
             {fitted(choice.note, notes) + (has_more ? "↓" : " "), is_chosen ? theme::chosen : theme::bar_faint}});
    }
}

std::optional<std::string> prompt(Desk& desk, const Prompt& asked) {
    Editor editor;
    editor.set(asked.initial);
    std::optional<std::string> matched;
    Choices choices;
    int chosen = 0;
    while (true) {
        if (asked.choices && matched != editor.text()) {
            choices = asked.choices(*(matched = editor.text()));
            chosen = 0;
        }
        if (!desk.terminal.has_keys()) {
            draw_prompt(desk, asked, editor, choices, chosen);
        }
        const Key key = desk.terminal.read(std::chrono::seconds(1));
        if (key.code == Key::enter) {
            return choices.empty() ? editor.text() : choices[chosen].value;
        }
        if (key.code == Key::escape || key.code == ctrl('c') || key.code == ctrl('g')) {
            return std::nullopt;
        }
        if (key.code == Key::tab && asked.is_rql) {
            const Completion completion = complete(desk.world(), editor.text(), editor.cursor());
            if (!completion.choices.empty()) {
                editor.replace(completion.word, completion.choices[0].value);
            }
        } else if (key.code == alt(Key::enter)) {
            editor.insert("\n");
        } else if (!editor.press(key)) {
            chosen = moved_in_list(key.code == Key::tab ? Key{Key::down} : key, chosen,
                                   static_cast<int>(choices.size()), list_rows);
        }
    }
}

std::optional<std::string> pick(Desk& desk, const std::string& label, const Choices& choices) {
    const auto narrowed = [&](const std::string& typed) {
        Choices found;
        std::copy_if(choices.begin(), choices.end(), std::back_inserter(found), [&](const Choice& choice) {
            return text::lower(choice.value + " " + choice.note).find(text::lower(typed)) != std::string::npos;
        });
        std::stable_partition(found.begin(), found.end(), [&](const Choice& choice) { return choice.value == typed; });
        return found;
    };
    auto answer = prompt(desk, {.label = label, .choices = narrowed});
    if (answer &&
        std::none_of(choices.begin(), choices.end(), [&](const Choice& each) { return each.value == answer; })) {
        throw Error(fmt::format("'{}' is not in the list", *answer));
    }
    return answer;
}

bool confirm(Desk& desk, const std::string& question) {
    while (true) {
        draw_prompt(desk, {question + " (y/n)"}, {}, {}, 0);
        if (const Key key = desk.terminal.read(std::chrono::seconds(1)); key.code < Key::up) {
            return text::lower(key.code) == 'y';
        }
    }
}

std::string path_from(std::string_view typed) {
    typed = text::trim(typed);
    const bool is_quoted = typed.size() > 2 && typed.front() == typed.back() && (typed[0] == '\'' || typed[0] == '"');
    std::string path(is_quoted ? typed.substr(1, typed.size() - 2) : typed);
    if (const char* home = std::getenv("HOME"); home != nullptr && path.starts_with("~/")) {
        path.replace(0, 1, home);
    }
    return path;
}

std::optional<std::string> prompt_for_file(Desk& desk, const std::string& label, const std::string& initial,
                                           const std::string& given) {
    auto path = given.empty() ? prompt(desk, {label, initial}) : given;
    if (!path || text::trim(*path).empty()) {
        return std::nullopt;
    }
    path = path_from(*path);
    return access(path->c_str(), F_OK) != 0 || confirm(desk, *path + " exists. Replace it?") ? path : std::nullopt;
}

std::optional<std::string> edit_outside(Desk& desk, const std::string& text) {
    std::string folder = std::filesystem::temp_directory_path() / "rpgdb-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) {
        throw Error(fmt::format("cannot make {}", folder), "set TMPDIR to a folder that can be written");
    }
    // Editors know how to highlight SQL.
    const std::string file = folder + "/draft.sql";
    storage::write_file(file, text);
    setenv("RPGDB_DRAFT", file.c_str(), 1);
    int status = 0;
    desk.terminal.lend([&] { status = std::system(R"(eval "${VISUAL:-${EDITOR:-vi}}" '"$RPGDB_DRAFT"')"); });
    std::string edited(text::without_bom(storage::read_file(file)));
    if (status != 0 && edited != text) {
        throw Error("the editor failed, so nothing was run", "your text is in " + file);
    }
    std::filesystem::remove_all(folder);
    if (status != 0) {
        throw Error("the editor failed", "set EDITOR to the command that starts yours");
    }
    std::erase(edited, '\r');
    return edited == text ? std::nullopt : std::optional(std::string(text::trim(edited)));
}

Choices matching_keys(const catalog::Catalog& catalog, const std::string& table, const std::string& typed,
                      Match match) {
    const catalog::Table* found = catalog.find_table(table);
    if (found == nullptr || !found->has_named_rows()) {
        return {};
    }
    const std::string sql = fmt::format(
        fmt::runtime(match == Match::start
                         ? "SELECT {0}, {1} FROM {2} WHERE {0} >= ?1 AND {0} < ?1 || char(1114111) ORDER BY 1 LIMIT 200"
                         : "SELECT * FROM (SELECT {0}, {1} FROM {2} WHERE instr({0}, ?1) ORDER BY 1 LIMIT 200) ORDER "
                           "BY {0} <> ?1, 1"),
        catalog::identity_sql(*found).front(), found->find("name") ? "name" : "NULL", found->sql_name);
    Choices keys;
    for (const storage::Row& row : catalog.connection().rows(sql, storage::Row{text::lower(typed)})) {
        keys.push_back({storage::to_text(row[0]), storage::is_null(row[1]) ? table : storage::to_text(row[1])});
    }
    return keys;
}

} // namespace rpgdb::screens
