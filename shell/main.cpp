#include "dbms/storage/connection.hpp"
#include "grammar/overloaded.hpp"
#include "grammar/text.hpp"
#include "shell/command.hpp"

#include <CLI/CLI.hpp>

#include <csignal>
#include <iostream>

namespace rpgdb::shell {
namespace {

enum class Status : std::uint8_t { success = 0, fault = 1, wrong_usage = 2, interrupted = 128 + SIGINT };

void declare(CLI::App& app, const Option& option) {
    const auto flag = [&](bool* target) { return app.add_flag(option.names, *target, option.help); };
    const auto value = [&](auto* target) {
        return app.add_option(option.names, *target, option.help)->type_name(option.value_name);
    };
    CLI::Option* declared = std::visit(Overloaded{flag, value}, option.target)->required(option.required);
    if (!declared->get_positional()) {
        declared->allow_extra_args(false);
    }
    if (std::holds_alternative<std::uint64_t*>(option.target)) {
        declared->check(CLI::Validator(
            [](const std::string& word) {
                return word.find_first_not_of("0123456789") == std::string::npos ? "" : word + " is not a whole number";
            },
            ""));
    }
    if (!option.choices.empty()) {
        declared->check(CLI::IsMember(option.choices));
    }
}

/// The first Ctrl-C undoes the work in hand, or ends a wait for input. The second ends the program.
void catch_interrupts() {
    struct sigaction action {};
    action.sa_handler = [](int) { storage::interrupt(); };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
}

Status dispatch(int argc, char** argv) {
    CLI::App app("Makes role-playing games for the ZX Spectrum, as databases.", "rpgdb");
    app.set_version_flag("--version", "rpgdb " RPGDB_VERSION);
    app.require_subcommand(0, 1);
    const std::vector<Command> all = commands();
    for (const Command& command : all) {
        CLI::App& subcommand = *app.add_subcommand(command.name, command.help)->callback(command.run);
        for (const Option& option : command.options) {
            declare(subcommand, option);
        }
    }
    if (const std::string first = argc > 1 ? argv[1] : "-"; !first.starts_with('-')) {
        std::vector<std::string> names(all.size());
        std::transform(all.begin(), all.end(), names.begin(), [](const Command& command) { return command.name; });
        if (std::find(names.begin(), names.end(), first) == names.end()) {
            const auto meant = nearest(first, names);
            throw WrongUsage("there is no command '" + first + (meant ? "'; did you mean '" + *meant + "'?" : "'"));
        }
    }
    catch_interrupts();
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Status::success;
    } catch (const CLI::ParseError& error) {
        throw WrongUsage(error.what());
    }
    if (app.get_subcommands().empty()) {
        std::cerr << app.help();
        return Status::wrong_usage;
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw Error("the output could not be written");
    }
    return Status::success;
}

Status run(int argc, char** argv) {
    const auto report = [](Status status, const std::string& message) {
        std::cout.flush();
        std::cerr << message << '\n';
        return status;
    };
    try {
        return dispatch(argc, argv);
    } catch (const storage::Interrupted&) {
        return report(Status::interrupted, "interrupted; nothing has changed");
    } catch (const Failed&) {
        return Status::fault;
    } catch (const Error& error) {
        return report(Status::fault, error.what());
    } catch (const WrongUsage& error) {
        return report(Status::wrong_usage, "error: " + text::printable(error.what()) + "\nSee 'rpgdb --help'.");
    } catch (const std::bad_alloc&) {
        return report(Status::fault, "error: out of memory");
    } catch (const std::exception& error) {
        return report(Status::fault, "error: " + text::printable(error.what()));
    }
}

} // namespace
} // namespace rpgdb::shell

int main(int argc, char** argv) {
    return static_cast<int>(rpgdb::shell::run(argc, argv));
}
