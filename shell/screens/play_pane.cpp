// The play pane's game: starting it, keeping it current, and asking about it.
#include "shell/screens/play_pane.hpp"

#include "dbms/storage/files.hpp"
#include "grammar/parser.hpp"
#include "grammar/text.hpp"
#include "shell/screens/dialog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rpgdb::screens {
namespace {

std::string all_setup(const std::map<std::string, std::string>& parts, std::string_view margin = {}) {
    std::string all;
    for (const auto& [subject, statements] : parts) {
        for (const std::string& line : statements.empty() ? std::vector<std::string>() : split(statements)) {
            all.append(margin).append(line).append("\n");
        }
    }
    return all;
}

} // namespace

void PlayPane::restart() {
    play_.reset();
    unplayed_.clear();
    edition_ = 0;
    is_paused_ = false;
}

void PlayPane::play_script(const std::string& script) {
    for (const machine::ScriptLine& line : machine::parse_script(script)) {
        storage::heed_interrupt();
        play_line(*play_, line);
    }
}

Playthrough& PlayPane::play() {
    if (std::exchange(edition_, desk_.edition()) != desk_.edition()) {
        unplayed_ = play_ ? play_->script() : unplayed_;
        play_.reset();
        option_ = 0;
        watched_version_ = 0;
        try {
            desk_.attend([&] {
                play_ = std::make_unique<Playthrough>(desk_.session(), make_, seed_, all_setup(setup_));
                play_script(unplayed_);
            });
            for (const std::string& misfit : play_->game().misfits()) {
                desk_.terminal.spoil(); // It went to stderr too.
                desk_.tell({{misfit, theme::number}});
            }
            if (!unplayed_.empty()) {
                desk_.tell(
                    {{fmt::format("The world has changed, so {} played again.",
                                  counted(play_->commands(), "command") + (play_->commands() == 1 ? " was" : " were")),
                      theme::faint}});
            }
        } catch (const machine::ScriptError& error) {
            desk_.tell({{fmt::format("The world has changed, and the game now stops after {}: {}",
                                     counted(play_->commands(), "command"), error.what()),
                         theme::number}});
        } catch (const Error& error) {
            failure_ = error;
            if (play_) { // It was stopped on the way.
                throw;
            }
        }
    }
    if (!play_) {
        throw Error(failure_.value_or(Error("the game could not be built")));
    }
    return *play_;
}

void PlayPane::prepare() {
    if (const auto cell = std::exchange(desk_.start_cell, std::nullopt)) {
        setup_["cell"] = fmt::format("UPDATE party SET cell = {};", text::quote(*cell));
        restart();
    }
    try {
        play();
    } catch (const Error&) { // draw() shows why there is no game.
        if (play_) {
            throw;
        }
    }
}

/// It takes time in proportion to the world, so it waits for a pause in the keys.
void PlayPane::evaluate_watches() {
    if (std::exchange(watched_version_, play_->version()) == play_->version() || watches_.empty()) {
        return;
    }
    desk_.attend([&] {
        play_->publish();
        for (auto& [expression, shown] : watches_) {
            try {
                const bool is_query = tokens_of({{}, expression}).at(0).code == grammar::code_of("SELECT");
                query::Result result = desk_.ask(is_query ? expression : "SELECT " + expression);
                const ResultSet look(result.headings);
                result.rows.resize(std::min<std::size_t>(result.rows.size(), 20));
                const std::string value = text::join(result.rows, "; ", [&](const storage::Row& row) {
                    int column = 0;
                    return text::join(row, " ",
                                      [&](const storage::Value& each) { return look.shown(column++, each).text; });
                });
                shown = {value, value == shown.text ? theme::number : theme::chosen};
            } catch (const Error& error) {
                shown = {error.message(), theme::error};
            }
        }
    });
}

void PlayPane::watch(const std::string& expression) {
    const Source source{std::string(typed_source), expression};
    if (tokens_of(source).empty()) {
        watches_.clear();
    } else if (grammar::may_write(source)) {
        throw Error("a watch can only read");
    } else if (std::erase_if(watches_, [&](const auto& each) { return each.first == expression; }) == 0) {
        watches_.emplace_back(expression, Run{});
    }
    watched_version_ = 0;
}

void PlayPane::record(const std::string& path) {
    const std::string script = play().script();
    if (const auto file = prompt_for_file(desk_, "Record the play as", "play.script", path)) {
        const std::string setup = all_setup(setup_, "#   ");
        storage::write_file(
            *file, fmt::format("# Play with --seed {}{}\n{}{}", seed_, setup.empty() ? "" : ", after:", setup, script));
        desk_.tell_done(fmt::format("Recorded {} in {}", counted(play_->commands(), "command"), *file));
    }
}

void PlayPane::choose_party() {
    const query::Result heroes = desk_.ask("SELECT id, name, in_party FROM heroes");
    std::set<std::string> party;
    for (const storage::Row& hero : heroes.rows) {
        if (hero[2] == storage::Value(1)) {
            party.insert(storage::to_text(hero[0]));
        }
    }
    const std::string done = "Start with these";
    while (true) {
        Choices choices{{done, counted(party.size(), "member")}};
        for (const storage::Row& hero : heroes.rows) {
            const std::string id = storage::to_text(hero[0]);
            choices.push_back({id, (party.contains(id) ? "✓ " : "  ") + storage::to_text(hero[1])});
        }
        const auto chosen = pick(desk_, "Who joins or leaves?", choices);
        if (!chosen) {
            return;
        }
        if (*chosen == done) {
            break;
        }
        if (party.erase(*chosen) == 0) {
            party.insert(*chosen);
        }
    }
    if (party.empty()) {
        throw Error("a party needs a hero");
    }
    setup_["heroes"] = fmt::format("UPDATE heroes SET in_party = id IN ({});",
                                   text::join(party, ", ", [](const std::string& id) { return text::quote(id); }));
    restart();
}

bool PlayPane::use_tool(const Key& key) {
    switch (key.code) {
    case 'R': restart(); break;
    case 'N':
        setup_.clear();
        restart();
        break;
    case 'D':
        ++seed_;
        restart();
        break;
    case 'T': choose_party(); break;
    case 'S':
        if (const auto typed = prompt(desk_, {.label = "Start after", .initial = setup_["other"], .is_rql = true})) {
            const Source source{std::string(typed_source), *typed};
            for (grammar::Parser parser(source); const auto statement = parser.next();) {
                if (!std::holds_alternative<ast::Update>(statement->node)) {
                    throw Error("a game's start can differ from the world only by UPDATE");
                }
            }
            setup_["other"] = *typed;
            restart();
        }
        break;
    case 'W':
        if (const auto typed = prompt(desk_, {.label = "Watch", .initial = "play.", .is_rql = true})) {
            watch(*typed);
        }
        break;
    case 'X': watches_.resize(std::max<std::size_t>(watches_.size(), 1) - 1); break;
    case 'V': grain_ = grain_ == Grain::dots ? Grain::blocks : Grain::dots; break;
    case 'O': record(""); break;
    case 'P': is_paused_ = !is_paused_; break;
    default: return false;
    }
    return true;
}

} // namespace rpgdb::screens
