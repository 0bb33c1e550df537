#include "dbms/analysis/trial.hpp"

#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::analysis {

using machine::Awaiting;
using machine::Input;

void Runner::play(std::size_t index, std::span<std::int16_t> measures) {
    index_ = index;
    case_ = &trial_.cases[index / trial_.runs];
    // Run n of every case has the same dice, so cases differ by their variables more than by luck.
    chance_ = Chance(trial_.seed, index % trial_.runs);
    generator_ = static_cast<std::uint32_t>(chance_.next() % 0xFFFFFFFFU) + 1;
    answers_ = 0;

    bool is_opening = opening_.of != case_;
    if (is_opening) {
        opening_ = {case_};
    } else if (opening_.stages > 0) {
        machine_.restore(opening_.snapshot);
        machine_.set_generator(generator_);
    }
    next_measure_ = std::copy(opening_.measures.begin(), opening_.measures.end(), measures.data());
    const Chance unused = chance_;
    for (std::size_t stage = opening_.stages; stage <= trial_.stages.size(); ++stage) {
        play_stage(stage);
        is_opening = is_opening && machine_.generator() == generator_ && chance_ == unused && answers_ == 0;
        if (is_opening) {
            opening_ = {case_, stage + 1, machine_.snapshot(), {measures.data(), next_measure_}};
        }
    }
}

void Runner::play_stage(std::size_t stage) {
    if (stage == 0) {
        machine_.begin(generator_, trial_.first_state);
    } else if (const auto* measure = std::get_if<Trial::Measure>(&trial_.stages[stage - 1])) {
        *next_measure_++ = evaluate(measure->function);
    } else if (machine_.awaiting() == Awaiting::nothing) {
        return;
    } else if (const auto* action = std::get_if<Trial::Do>(&trial_.stages[stage - 1])) {
        machine_.perform(action->procedure, case_->arguments);
    } else {
        play_script(case_->scripts[std::get<Trial::Play>(trial_.stages[stage - 1]).script]);
    }
    answer_all();
}

void Runner::play_script(const std::vector<machine::ScriptLine>& script) {
    const auto& verbs = machine_.image().verbs;
    for (const machine::ScriptLine& line : script) {
        if (machine_.awaiting() != Awaiting::command && !machine::has_default(machine_) &&
            std::any_of(verbs.begin(), verbs.end(), [&](const auto& verb) { return verb.id == line.words.front(); })) {
            answer_all();
        }
        if (machine_.awaiting() == Awaiting::nothing) {
            return;
        }
        try {
            machine::play_line(machine_, line);
        } catch (const machine::ScriptError& error) {
            throw FailedRun{index_, fmt::format("line {} of the script: {}", error.line(), error.what())};
        }
        heed_fault();
    }
    machine::end_script(machine_);
}

void Runner::answer_all() {
    for (heed_fault(); machine_.awaiting() == Awaiting::pick || machine_.awaiting() == Awaiting::number; heed_fault()) {
        if (++answers_ > Trial::most_answers) {
            const auto name = [&](const machine::Option& each) { return option_name(machine_.image(), each); };
            throw FailedRun{index_, fmt::format("the game is still asking after {} answers", Trial::most_answers),
                            "say with CHOOSING how to get out of: " + text::join(machine_.question().menu, ", ", name)};
        }
        machine_.give(answer());
    }
}

Input Runner::answer() {
    using Kind = Trial::Preference::Kind;
    const machine::Question& question = machine_.question();
    const Input::Kind kind = question.awaiting == Awaiting::pick ? Input::Kind::pick : Input::Kind::number;
    for (const Trial::Preference& preference : trial_.policy) {
        std::size_t place = 0;
        if (preference.kind == Kind::option) {
            while (place < question.menu.size() &&
                   preference.is_named[question.menu[place].list][question.menu[place].row] == 0) {
                ++place;
            }
        }
        const bool is_offered = preference.kind == Kind::option   ? place < question.menu.size()
                                : preference.kind == Kind::cancel ? machine_.accepts({Input::Kind::cancel})
                                                                  : question.high >= question.low;
        if (is_offered && (!preference.when || evaluate(*preference.when) == 1)) {
            return preference.kind == Kind::option   ? Input{kind, static_cast<int>(place) + 1}
                   : preference.kind == Kind::cancel ? Input{Input::Kind::cancel}
                                                     : Input{kind, chance_.between(question.low, question.high)};
        }
    }
    return question.is_typed ? Input{Input::Kind::cancel} : Input{kind, question.low};
}

std::int16_t Runner::evaluate(const image::Function& function) {
    const auto value = machine_.call(function, case_->arguments);
    if (!value) {
        throw FailedRun{index_, "a MEASURE, or a WHEN of CHOOSING, faults"};
    }
    return *value;
}

void Runner::heed_fault() const {
    if (machine_.has_faulted()) {
        throw FailedRun{index_, machine_.fault().value_or("")};
    }
}

} // namespace rpgdb::analysis
