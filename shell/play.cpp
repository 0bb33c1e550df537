#include "dbms/exchange/text_file.hpp"
#include "dbms/machine/script.hpp"
#include "dbms/session/game.hpp"
#include "grammar/text.hpp"
#include "shell/batch.hpp"
#include "shell/language.hpp"
#include "shell/saves.hpp"
#include "shell/screens/screens.hpp"

#include <fmt/core.h>

#include <iostream>
#include <unistd.h>
#include <utility>

namespace rpgdb::shell {
namespace {

struct PlayRequest {
    std::string world;
    std::string script;
    std::string language;
    std::string resume;
    std::string save;
    std::uint64_t seed = 1;
    bool quiet = false;
    Batch batch;
};

void tell_story(machine::Machine& machine) {
    std::vector<std::string> story = machine.take_story();
    if (machine.fault() && !story.empty()) {
        story.pop_back(); // It goes to stderr.
    }
    for (const std::string& paragraph : story) {
        fmt::print("{}\n", text::printable_lines(paragraph));
    }
}

void show_menu(const machine::Machine& machine) {
    if (machine.question().is_typed) {
        return;
    }
    int number = 0;
    for (const machine::Option& option : machine.question().menu) {
        fmt::print("  {}. {}  [{}]\n", ++number, text::printable(spell(machine.image(), option.label)),
                   option_name(machine.image(), option));
    }
}

/// Plays one line and tells what follows. Throws Error for a fault or a word that the game cannot take.
void play_and_tell(machine::Machine& machine, const Span& where, const std::function<void()>& play, bool quiet) {
    try {
        play();
    } catch (const machine::ScriptError& error) {
        tell_story(machine);
        throw Error(where, error.what());
    }
    tell_story(machine);
    if (const auto fault = machine.fault()) {
        throw Error(where, *fault);
    }
    if (!quiet) {
        show_menu(machine);
    }
}

void play_source(machine::Machine& machine, const Source& script, bool quiet) {
    Span where;
    std::string_view rest = script.text;
    while (!rest.empty()) {
        storage::heed_interrupt();
        const std::string_view text = text::trim(exchange::take_line(rest));
        if (const machine::ScriptLine line = machine::parse_script_line(text, 0); !line.words.empty()) {
            where = exchange::span_of(script, text);
            play_and_tell(
                machine, where, [&] { play_line(machine, line); }, quiet);
        }
    }
    if (has_default(machine)) {
        play_and_tell(
            machine, where, [&] { end_script(machine); }, quiet);
    }
}

/// A line may end as on any system. The LF of a CRLF is passed over by the next call, so that this one never waits.
bool read_line(std::string& line, bool& after_return) {
    line.clear();
    for (int byte = 0; (byte = std::getchar()) != EOF;) {
        if (std::exchange(after_return, byte == '\r') && byte == '\n') {
            continue;
        }
        if (byte == '\r' || byte == '\n') {
            return true;
        }
        line += static_cast<char>(byte);
    }
    return !line.empty();
}

/// Each line is played as soon as it comes. At a terminal, a mistake does not end the game.
void play_lines(machine::Machine& machine, bool quiet) {
    const bool at_terminal = isatty(STDIN_FILENO) != 0;
    Source source{"stdin", "", 0};
    bool after_return = false;
    while (!at_terminal || machine.awaiting() != machine::Awaiting::nothing) {
        static_cast<void>(std::fflush(stdout));
        std::cerr << (at_terminal ? "> " : "");
        if (!read_line(source.text, after_return)) {
            break;
        }
        ++source.first_line;
        const machine::ScriptLine line = machine::parse_script_line(source.text, source.first_line);
        try {
            if (!line.words.empty()) {
                play_and_tell(
                    machine, exchange::span_of(source, text::trim(source.text)), [&] { play_line(machine, line); },
                    quiet);
            }
        } catch (const Error& error) {
            if (!at_terminal) {
                throw;
            }
            fmt::print(stderr, "{}\n", text::printable(error.message()));
        }
    }
    storage::heed_interrupt();
    if (has_default(machine)) {
        play_and_tell(
            machine, {}, [&] { end_script(machine); }, quiet);
    }
}

std::unique_ptr<session::Game> start_game(const PlayRequest& request, session::Session& session, std::uint64_t seed,
                                          machine::Audience audience, const compiler::Options& wanted) {
    std::unique_ptr<session::Game> game;
    in_language(session, request.language, wanted, [&](const compiler::Options& options) {
        game = request.resume.empty() ? std::make_unique<session::Game>(session.world(), seed, audience, options)
                                      : resume_game(session.world(), request.resume, audience, options);
    });
    return game;
}

void finish_game(const PlayRequest& request, session::Session& session, session::Game& game) {
    if (!request.save.empty()) {
        write_save(request.save, game);
        if (const auto awaiting = game.machine().awaiting(); awaiting == machine::Awaiting::pick) {
            fmt::print(stderr, "warning: a menu is open, so the game is saved as it was before its last command\n");
        }
    }
    if (!request.batch.statements.empty()) {
        session.transact(session::Access::read, [&] { game.publish(); });
        request.batch.run(session);
    }
}

void run_play(const PlayRequest& request) {
    if (!request.save.empty()) {
        require_place_for_save(request.save);
    }
    if (request.script.empty() && screens::has_terminal()) {
        screens::run_play(
            request.world, request.seed,
            [&](session::Session& session, std::uint64_t seed, const compiler::Options& options) {
                return start_game(request, session, seed, machine::Audience::viewer, options);
            },
            [&](session::Session& session, session::Game& game) { finish_game(request, session, game); });
        return;
    }
    session::Session session(request.world);
    const auto game = start_game(request, session, request.seed,
                                 request.quiet ? machine::Audience::none : machine::Audience::reader, {.logs = true});
    play_and_tell(
        game->machine(), {}, [] {}, request.quiet);
    if (request.script.empty() || request.script == "-") {
        play_lines(game->machine(), request.quiet);
    } else {
        play_source(game->machine(), exchange::decode(request.script, read_source(request.script)->text),
                    request.quiet);
    }
    finish_game(request, session, *game);
}

} // namespace

Command play_command() {
    auto request = std::make_shared<PlayRequest>();
    return {"play",
            "Play a world on the screen, or from a script",
            {world_option(request->world),
             {"--script", &request->script,
              "Commands, one a line; by default standard input, unless that is a terminal", "FILE"},
             {"--seed", &request->seed, "Decides the dice; 1 by default", "N"},
             resume_option(request->resume, "Go on with a saved game, and with its dice"),
             {"--save", &request->save, "Save the game after the last command", "SAVE"},
             language_option(request->language),
             {"--quiet", &request->quiet, "Leave out the story"},
             request->batch.statements_option("RQL to run after the last command; play.TABLE is the game's"),
             request->batch.format_option()},
            [request] { run_play(*request); }};
}

} // namespace rpgdb::shell
