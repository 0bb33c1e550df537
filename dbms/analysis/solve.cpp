#include "dbms/analysis/solve.hpp"

#include "dbms/analysis/coverage.hpp"
#include "dbms/analysis/dead_ends.hpp"
#include "dbms/analysis/outline.hpp"
#include "dbms/analysis/shorten.hpp"
#include "dbms/compiler/compiler.hpp"
#include "dbms/machine/script.hpp"
#include "grammar/some_of.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::analysis {
namespace {

std::uint64_t work_of(std::uint64_t units) {
    return std::min<std::uint64_t>(units, UINT32_MAX) * Board::unit_of_work;
}

/// Three or more of one line become that line and a count.
std::string with_repeats(std::string_view script) {
    std::string all;
    while (!script.empty()) {
        const std::string_view line = script.substr(0, script.find('\n') + 1);
        std::size_t times = 1;
        while (times < machine::most_repeats && script.substr(times * line.size()).starts_with(line)) {
            ++times;
        }
        times = times < 3 || line.starts_with("type") ? 1 : times;
        all += times == 1 ? std::string(line) : fmt::format("{} *{}\n", text::trim(line), times);
        script.remove_prefix(times * line.size());
    }
    return all;
}

class Solver {
public:
    Solver(query::World& world, const Solving& how)
        : world_(world), how_(how), coverage_(world.catalog(), world.program()),
          program_(compiler::compile(world.catalog(), world.program(), {.art = false}), machine::Audience::reader) {
        try {
            board_.emplace(world, coverage_.program(), how.seed);
            is_marked_ = true;
        } catch (const Error&) { // A rule that all but fills its page has no room for the marks.
            board_.emplace(world, world.program(), how.seed);
        }
    }

    Solution run() {
        NodePtr won;
        const machine::Snapshot start = board_->machine().snapshot();
        try {
            board_->limit = work_of(how_.budget);
            search_.emplace(*board_);
            won = search_->win_from(search_->openings());
            solution_.is_exhausted = !won;
        } catch (const OutOfBudget&) {
            solution_.is_exhausted = false;
        }
        if (won) {
            Courier courier = search_->courier();
            Inputs inputs = won->position.trail->whole();
            board_->limit = UINT64_MAX;
            WinningLine line{won, courier.read(start, inputs)};
            line.needed = shorten(*board_, courier, start, line.itinerary, work_of(how_.shortening_budget), inputs);
            solution_.script = script_of(inputs);
            require_win(*solution_.script);
            board_->limit = board_->work() + work_of(how_.dead_end_budget);
            const DeadEnds dead_ends = find_dead_ends(*board_, *search_, courier, line);
            solution_.moves_tested = dead_ends.tested;
            solution_.tested_all = dead_ends.tested_all;
            for (const NodePtr& move : dead_ends.suspects) {
                report_dead_end(*move);
            }
        }
        if (search_) {
            report(won != nullptr);
        }
        return std::move(solution_);
    }

private:
    [[nodiscard]] std::string script_of(const Inputs& inputs) const {
        machine::Machine machine(program_, how_.seed, machine::Audience::none);
        std::string script;
        // A line is a verb with its first answers. Each later answer has a line of its own, as in a fight.
        int room = 0;
        for (const machine::Input& input : inputs) {
            const bool is_verb = machine.awaiting() == machine::Awaiting::command;
            const bool is_typed = machine.question().is_typed;
            const std::string words = machine::script_words(machine, input);
            const bool is_bare = is_verb || is_typed || machine.awaiting() == machine::Awaiting::number ||
                                 input.kind == machine::Input::Kind::cancel;
            if (!is_verb && !is_typed && room-- > 0) {
                script.back() = ' ';
            } else if (!is_bare) {
                script += "choose ";
            }
            script += words + "\n";
            const std::uint32_t dice = machine.generator();
            machine.give(input);
            room = is_typed || machine.generator() != dice ? 0 : is_verb ? 3 : room;
        }
        return with_repeats(script);
    }

    /// On the image that `play` runs, and from the script's own words.
    void require_win(const std::string& script) const {
        machine::Machine machine(program_, how_.seed, machine::Audience::none);
        for (const machine::ScriptLine& line : machine::parse_script(script)) {
            machine::play_line(machine, line);
        }
        const catalog::Table& party = world_.catalog().table("party");
        const auto read = [&](const image::ColumnLayout& column, image::Row row) { return machine.read(column, row); };
        const auto rows = compiler::rows_in_play(world_.catalog(), party, program_.image(), read);
        if (machine.awaiting() != machine::Awaiting::nothing ||
            rows.at(0).at(party.column({"outcome"})) != storage::Value("won")) {
            throw std::logic_error("the script that was found does not win when it is played again");
        }
    }

    void report_dead_end(const Node& move) {
        const std::string script = script_of(move.position.trail->whole());
        const std::size_t last = script.rfind('\n', script.size() - 2) + 1;
        board_->restore(move.position.snapshot);
        solution_.remarks.push_back({{Severity::warning, "dead_end", board_->name_of(board_->here()),
                                      fmt::format("suspected dead end: no win was found after `{}`",
                                                  text::trim(script.substr(last, script.find(" *", last) - last)))},
                                     script});
    }

    void note(std::string kind, std::string place, std::string problem) {
        solution_.remarks.push_back({{Severity::note, std::move(kind), std::move(place), std::move(problem)}});
    }

    void report_places() {
        const Survey& survey = search_->survey();
        std::map<std::string, std::vector<std::string>> unreached;
        board_->restore(search_->openings().front()->position.snapshot);
        for (const Thing& thing : board_->things()) {
            const Square square = board_->square_of(thing);
            const auto refusal = survey.refusals.find(square);
            if (thing.table != "encounters") {
                continue;
            }
            if (!survey.reached.contains(square)) {
                unreached[board_->image().zones[static_cast<int>(square) / storage::zone_size].id].push_back(thing.key);
            } else if (refusal != survey.refusals.end() && !survey.entered.contains(square) && !solution_.script) {
                note("never_passed", fmt::format("encounters[{}]", thing.key),
                     fmt::format("never passed, at {}: {}", board_->name_of(square),
                                 spell(board_->image(), refusal->second)));
            }
        }
        for (const auto& [zone, keys] : unreached) {
            note("never_reached", fmt::format("zones[{}]", zone), "never reached " + some_of(keys));
        }
    }

    void report_items() {
        const catalog::Catalog& catalog = world_.catalog();
        const std::vector<std::string> items = catalog.keys("items");
        Mentions mentions = mentions_in_rows(catalog, "items");
        std::vector<std::string> never_held;
        for (image::Row row = 0; const std::string& item : items) {
            if (search_->facts().items_held().contains(++row)) {
                continue;
            }
            if (solution_.script || mentions[item].empty()) {
                never_held.push_back(item);
            } else {
                note("never_held", fmt::format("items[{}]", item),
                     "never held; it is named by " + some_of(mentions[item]));
            }
        }
        if (!never_held.empty()) {
            note("never_held", "items", "never held " + some_of(never_held));
        }
    }

    void report(bool is_won) {
        for (const auto& [fault, inputs] : search_->faults()) {
            solution_.remarks.push_back({{Severity::error, "fault", "play", fault}, script_of(inputs)});
        }
        if (!search_->openings().empty()) {
            report_places();
        } else if (!is_won) {
            note("never_begun", "play", "the game never comes to its first command");
        }
        report_items();
        Findings unseen;
        if (is_marked_) {
            std::string modules;
            for (const std::string& name : world_.library.names()) {
                modules += world_.library.find(name).value_or(query::Module{}).text;
            }
            coverage_.report(board_->image(), board_->was_said(), modules, unseen);
        } else {
            note("never_played", "rules", "a rule is too near the size of a page for its parts to be followed");
        }
        for (Finding& finding : unseen) {
            solution_.remarks.push_back({std::move(finding)});
        }
    }

    query::World& world_;
    Solving how_;
    Coverage coverage_;
    machine::Program program_;
    std::optional<Board> board_;
    bool is_marked_ = false;
    std::optional<Search> search_;
    Solution solution_;
};

} // namespace

Solution solve(query::World& world, const Solving& how) {
    return Solver(world, how).run();
}

} // namespace rpgdb::analysis
