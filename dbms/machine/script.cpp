#include "dbms/machine/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace rpgdb::machine {

namespace {

constexpr std::array<std::string_view, 12> filler_words{"a",  "an",   "at", "for", "from", "in",
                                                        "on", "into", "of", "the", "to",   "with"};

std::string in_small_letters(std::string_view word) {
    std::string small(word);
    for (char& letter : small) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return small;
}

/// The words that the machine takes now, in the order of their values. Numbers are not listed.
std::vector<std::string> known_words(const Playable& machine) {
    std::vector<std::string> words;
    if (machine.awaiting() == Awaiting::command) {
        for (const image::Verb& verb : machine.image().verbs) {
            words.push_back(in_small_letters(verb.id));
        }
    }
    for (const Option& option : machine.question().menu) {
        words.push_back(in_small_letters(option_name(machine.image(), option)));
    }
    return words;
}

std::optional<Input> input_for(const Playable& machine, const std::string& word) {
    const bool in_menu = machine.awaiting() == Awaiting::pick;
    const std::vector<std::string> words = known_words(machine);
    Input input{in_menu ? Input::Kind::pick : Input::Kind::number};
    if (const auto found = std::ranges::find(words, word); found != words.end()) {
        input = {in_menu ? Input::Kind::pick : Input::Kind::command, static_cast<int>(found - words.begin()) + 1};
    } else if (word == "cancel") {
        input.kind = Input::Kind::cancel;
    } else if (const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), input.value);
               error != std::errc() || end != word.data() + word.size()) {
        return std::nullopt;
    }
    return machine.accepts(input) ? std::optional(input) : std::nullopt;
}

std::string complaint(const Playable& machine, const std::string& word) {
    const Question& question = machine.question();
    std::string list;
    for (const std::string& known : known_words(machine)) {
        list += (list.empty() ? "" : ", ") + known;
    }
    switch (question.awaiting) {
    case Awaiting::command: return fmt::format("'{}' is not a verb; the verbs are {}", word, list);
    case Awaiting::pick:
        return fmt::format("'{}' is not in the open menu; choose {}{}", word, list,
                           question.can_cancel ? ", or cancel" : "");
    case Awaiting::number:
        return fmt::format("the game asks for a number from {} to {}, not '{}'", question.low, question.high, word);
    case Awaiting::nothing: break;
    }
    return fmt::format("the game is over, so '{}' cannot be played", word);
}

void give_input(Playable& machine, Input input, const InputListener& listener) {
    if (listener) {
        listener(input);
    }
    machine.give(input);
}

} // namespace

ScriptLine parse_script_line(std::string_view text, int number) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    constexpr std::string_view spaces = " \t\r\n\f\v";
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    text = text.substr(0, text.find('#'));
    ScriptLine line{number};
    for (std::size_t start = text.find_first_not_of(spaces); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(spaces, start);
        line.words.push_back(in_small_letters(text.substr(start, end - start)));
        start = text.find_first_not_of(spaces, end);
    }
    return line;
}

std::vector<ScriptLine> parse_script(std::string_view text) {
    std::vector<ScriptLine> lines;
    for (int number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find('\n'), text.size() - 1);
        if (ScriptLine line = parse_script_line(text.substr(0, end + 1), number); !line.words.empty()) {
            lines.push_back(std::move(line));
        }
        text.remove_prefix(end + 1);
    }
    return lines;
}

void play_line(Playable& machine, const ScriptLine& line, const InputListener& listener) {
    for (const std::string& word : line.words) {
        const bool is_first = &word == &line.words.front();
        const auto is_this_verb = [&](const image::Verb& verb) { return in_small_letters(verb.id) == word; };
        if (is_first && machine.awaiting() == Awaiting::number &&
            std::ranges::any_of(machine.image().verbs, is_this_verb)) {
            end_script(machine, listener);
            if (machine.fault()) {
                return;
            }
        }
        const bool at_prompt = machine.awaiting() == Awaiting::command;
        if (const auto input = input_for(machine, word); input && (is_first || !at_prompt)) {
            give_input(machine, *input, listener);
            if (machine.fault()) {
                return;
            }
        } else if (is_first && word == "choose") {
            if (at_prompt || line.words.size() == 1) {
                throw ScriptError(line.number, at_prompt ? "no menu is open" : "say what to choose");
            }
        } else if (is_first || std::ranges::find(filler_words, word) == filler_words.end()) {
            throw ScriptError(line.number, at_prompt && !is_first
                                               ? fmt::format("nothing asks for '{}'; write one command a line", word)
                                               : complaint(machine, word));
        }
    }
}

void end_script(Playable& machine, const InputListener& listener) {
    if (machine.awaiting() == Awaiting::number) {
        give_input(machine, {Input::Kind::number, machine.question().low}, listener);
    }
}

const std::string& option_name(const image::Image& image, const Option& option) {
    return image.names.at(option.list).at(option.row - 1);
}

} // namespace rpgdb::machine
