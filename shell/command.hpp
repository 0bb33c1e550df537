// How a subcommand says what it takes. main.cpp hands these lists to CLI11, which no other file needs to include.
//
//     Command copy_command() {
//         auto asked = std::make_shared<CopyRequest>();
//         return {"copy", "Copy a world", {world_option(asked->world), ...}, [asked] { copy(*asked); }};
//     }
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace rpgdb::shell {

struct Option {
    /// "WORLD" is positional; "-o,--output" is named. A `bool` is a flag.
    std::string names;
    std::variant<bool*, std::uint64_t*, std::string*, std::vector<std::string>*> target;
    std::string help;
    /// What help calls a named option's value: "FILE".
    std::string value_name;
    bool required = false;
    /// If there are any, the value must be one of them.
    std::vector<std::string> choices;
};

struct Command {
    std::string name;
    std::string help;
    std::vector<Option> options;
    /// Throws Error or Failed for exit status 1, and WrongUsage for 2.
    std::function<void()> run;
};

class WrongUsage : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The command has said what is wrong already.
class Failed : public std::exception {};

[[nodiscard]] inline Option world_option(std::string& path) {
    return {.names = "WORLD", .target = &path, .help = "A .rpgdb file, or a world's folder", .required = true};
}

/// Each is in the file of its name.
[[nodiscard]] Command export_command();
[[nodiscard]] Command new_command();
[[nodiscard]] Command play_command();
[[nodiscard]] Command query_command();
[[nodiscard]] Command shell_command();
[[nodiscard]] Command generate_command();
[[nodiscard]] Command test_command();
[[nodiscard]] Command check_command();
[[nodiscard]] Command solve_command();
[[nodiscard]] Command copy_command();
[[nodiscard]] Command import_command();
[[nodiscard]] Command render_command();
[[nodiscard]] Command merge_command();
[[nodiscard]] Command translate_command();
[[nodiscard]] Command upgrade_command();

/// In the order that help shows them.
[[nodiscard]] std::vector<Command> commands();

} // namespace rpgdb::shell
