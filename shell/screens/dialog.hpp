// Questions at the foot of the screen. Each has the keyboard until it is answered, or left with Escape.
#pragma once

#include "shell/screens/desk.hpp"

namespace rpgdb::screens {

struct Choice {
    std::string value;
    std::string note;
};

using Choices = std::vector<Choice>;

struct Prompt {
    std::string label;
    std::string initial;
    /// Those that suit what is typed. While there are any, Enter takes one of them.
    std::function<Choices(const std::string&)> choices;
    bool is_rql = false;
};

[[nodiscard]] std::optional<std::string> prompt(Desk& desk, const Prompt& asked);
/// One of a fixed list, narrowed by typing.
[[nodiscard]] std::optional<std::string> pick(Desk& desk, const std::string& label, const Choices& choices);
[[nodiscard]] bool confirm(Desk& desk, const std::string& question);
/// Without the quotes around it, and with ~ expanded.
[[nodiscard]] std::string path_from(std::string_view typed);
/// A path to write. It asks before it gives that of a file that exists.
[[nodiscard]] std::optional<std::string> prompt_for_file(Desk& desk, const std::string& label,
                                                         const std::string& initial, const std::string& given = {});

/// The text as $VISUAL or $EDITOR leaves it; nothing if it is as it was. Throws Error if the editor fails.
[[nodiscard]] std::optional<std::string> edit_outside(Desk& desk, const std::string& text);

enum class Match : bool { start, anywhere };

/// The first few keys of a table that match, each with its row's name.
[[nodiscard]] Choices matching_keys(const catalog::Catalog& catalog, const std::string& table, const std::string& typed,
                                    Match match);

inline constexpr int list_rows = 8;

/// From `corner` down, moved left if the screen's edge is in the way. `chosen` may be -1.
void draw_choices(Terminal& terminal, Point corner, const Choices& choices, int chosen);

} // namespace rpgdb::screens
