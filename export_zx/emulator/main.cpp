// rpgdb-zx: plays an exported disk on an emulated Spectrum, with no ROM and no window.
#include "dbms/exchange/text_file.hpp"
#include "dbms/machine/script.hpp"
#include "dbms/storage/files.hpp"
#include "export_zx/emulator/player.hpp"
#include "export_zx/emulator/screenshot.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace rpgdb::zx {

namespace {

struct Request {
    std::string disk;
    std::string script;
    std::string screenshot;
    std::string keep;
    std::string machine = "128";
    bool timings = false;
    bool quiet = false;
    bool title = false;
};

std::vector<machine::ScriptLine> read_script(const std::string& path) {
    return machine::parse_script(exchange::decode(path, storage::read_file(path)).text);
}

Player boot(const Request& request) {
    const std::string disk = storage::read_file(request.disk);
    try {
        return Player(bytes_of(disk), request.title ? Boot::to_title : Boot::into_game,
                      request.machine == "48" ? Model::with_48k : Model::with_128k);
    } catch (const Error& error) {
        throw Error(request.disk + ": " + error.message(), error.hint());
    }
}

void run(const Request& request) {
    const auto script = request.script.empty() ? std::vector<machine::ScriptLine>() : read_script(request.script);
    Player player = boot(request);
    if (request.timings) {
        player.profile_rules();
    }
    const auto tell = [&] {
        for (const std::string& report : player.take_reports()) {
            fmt::print(stderr, "{}\n", text::printable(report));
        }
        for (const std::string& paragraph : player.take_story()) {
            if (!request.quiet) {
                fmt::print("{}\n", text::printable_lines(paragraph));
            }
        }
    };
    const auto stop_at_fault = [&](int line) {
        tell();
        if (const auto fault = player.fault()) {
            throw Error(
                fmt::format("{}: {}", line == 0 ? request.disk : fmt::format("{}:{}", request.script, line), *fault));
        }
    };
    stop_at_fault(0);
    for (const machine::ScriptLine& line : script) {
        try {
            machine::play_line(player, line);
            if (&line == &script.back()) {
                machine::end_script(player);
            }
        } catch (const machine::ScriptError& error) {
            tell();
            throw Error(fmt::format("{}:{}: {}", request.script, error.line(), error.what()));
        }
        stop_at_fault(line.number);
    }
    for (const std::string& verb : player.keyless_verbs()) {
        fmt::print(stderr, "note: the verb {} has no key, so a player could not give it this way\n",
                   text::printable(verb));
    }
    if (!request.keep.empty()) {
        storage::write_file(request.keep, chars_of(player.drive().sectors()));
    }
    if (!request.screenshot.empty()) {
        storage::write_file(request.screenshot, chars_of(screenshot(player.spectrum())));
    }
    if (request.timings) {
        fmt::print("{}", to_text(player.timings()));
    }
}

int run_command_line(int argc, char** argv) {
    Request request;
    CLI::App app("Plays a disk that rpgdb has exported, on an emulated Spectrum, and prints its story.", "rpgdb-zx");
    app.add_option("DISK", request.disk, "A .trd or an .scl")->required();
    auto* script = app.add_option("--script", request.script, "Commands to press the keys for")->type_name("FILE");
    app.add_option("--screenshot", request.screenshot, "Write the last screen")->type_name("FILE.png");
    app.add_option("--keep", request.keep, "Write the disk as it is at the end, with its saves")->type_name("FILE.trd");
    app.add_option("--machine", request.machine, "128 by default")->check(CLI::IsMember({"128", "48"}));
    app.add_flag("--timings", request.timings, "Print T-states and disk reads");
    app.add_flag("--quiet", request.quiet, "Do not print the story");
    app.add_flag("--title", request.title, "Stop at the title screen")->excludes(script);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    run(request);
    return 0;
}

} // namespace

} // namespace rpgdb::zx

int main(int argc, char** argv) {
    try {
        return rpgdb::zx::run_command_line(argc, argv);
    } catch (const rpgdb::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", rpgdb::text::printable(error.what()).c_str());
    }
    return 1;
}
