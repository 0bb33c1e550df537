// Play scripts: one command a line.
//
//     forward                  # the first word is a verb
//     use brass_key on door    # the rest answer its menus and questions, by key or by number
//     choose attack            # answers a menu that is already open; `choose` may be left out
//     cancel                   # leaves a menu that has an ELSE
//     take brass key           # an option's label will do, or words that only its label has
//     type open sesame         # answers a CHOOSE TYPED; `type` may be left out
//     forward *12; left        # so many times; and `;` ends a command as a line's end does
//     tick 10                  # ten seconds of a real-time world
//
// A byte order mark, CRLF, letter case and stray spaces are harmless, and so are small words such as `on`.
#pragma once

#include "dbms/machine/machine.hpp"

#include <functional>
#include <stdexcept>
#include <string_view>

namespace rpgdb::machine {

struct ScriptLine {
    /// From 1.
    int number = 0;
    /// In small letters; none for a blank line or a comment.
    std::vector<std::string> words;
};

/// The largest N of a command's `*N`.
inline constexpr int most_repeats = 1000;

/// Takes the text up to the next `;` or line end from the front of `rest`. A comment is passed over.
[[nodiscard]] std::string_view take_command(std::string_view& rest);
/// Of one command.
[[nodiscard]] ScriptLine parse_script_line(std::string_view text, int number);
/// The commands that have words.
[[nodiscard]] std::vector<ScriptLine> parse_script(std::string_view text);

/// what() says what is wrong and what the game would take, without the line's number.
class ScriptError : public std::runtime_error {
public:
    ScriptError(int line, const std::string& message) : std::runtime_error(message), line_(line) {}
    [[nodiscard]] int line() const { return line_; }

private:
    int line_;
};

/// Hears of each input just before the machine is given it, and so can press the same keys elsewhere.
using InputListener = std::function<void(Input)>;

/// Gives the machine the inputs that a line stands for, and stops early at a fault. Throws ScriptError at the first
/// word that the game cannot take; the words before it have been played.
void play_line(Playable& machine, const ScriptLine& line, const InputListener& listener = {});

/// A number that a script leaves out is the lowest allowed, so `wait` is `wait 1`, and a menu with a DEFAULT takes
/// that. play_line sees to both when the next verb comes; end_script does when the script ends.
[[nodiscard]] bool has_default(const Playable& machine);
void end_script(Playable& machine, const InputListener& listener = {});

/// What a script says to give this input now. A verb, `tick` and `type` start a line, and `type` ends it.
[[nodiscard]] std::string script_words(const Playable& machine, Input input);

/// What a script calls an option.
[[nodiscard]] const std::string& option_name(const image::Image& image, const Option& option);

} // namespace rpgdb::machine
