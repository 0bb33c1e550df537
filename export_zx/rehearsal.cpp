#include "export_zx/rehearsal.hpp"

#include "dbms/machine/machine.hpp"

#include <random>

namespace rpgdb::zx {

using image::Op;
using machine::Input;

namespace {

constexpr int rehearsed_inputs = 1500;
constexpr int commands_a_place = 24;
constexpr std::uint64_t most_rehearsed_steps = 4'000'000;
/// A word of the log holds 15 bits of a block's number.
constexpr int log_span = 0x8000;

/// The image with its code written again after its pages, so that each block logs its number.
image::Image with_logs(image::Image image, const Blocks& blocks) {
    const std::size_t end = image.pages.size();
    std::vector<int> addresses(blocks.all.size());
    for (int pass = 0; pass < 2; ++pass) {
        image.pages.resize(end);
        for (int index = 0; const Block& block : blocks.all) {
            addresses[index] = static_cast<int>(image.pages.size());
            append_instruction(image.pages, {{}, Op::push_word, {index % log_span}});
            append_instruction(image.pages, {{}, Op::log, {1, index++ / log_span}});
            for (image::Decoded instruction : block.code) {
                if (jump_target(instruction) || is_call(instruction.op)) {
                    int& target = instruction.operands.at(info(instruction.op).operands.size() - 1);
                    target = addresses[target];
                }
                append_instruction(image.pages, instruction);
            }
            if (block.then) {
                append_instruction(image.pages, {{}, Op::jump, {addresses[*block.then]}});
            }
        }
    }
    const auto far = [](std::size_t address) { return static_cast<image::FarAddress>(address); };
    image.routines.clear();
    for (std::size_t index = 0; index < addresses.size(); ++index) {
        if (blocks.all[index].routine == image.routines.size()) {
            image.routines.push_back({"", far(addresses[index])});
        }
        image.routines.back().size +=
            (index + 1 < addresses.size() ? addresses[index + 1] : static_cast<int>(image.pages.size())) -
            addresses[index];
    }
    image.start = far(addresses[blocks.start]);
    image.resume = image.aside = far(addresses[blocks.resume]);
    return image;
}

/// Mostly forward.
std::vector<Input> likely_commands(const image::Image& image) {
    std::vector<Input> commands;
    for (int row = 1; const image::Verb& verb : image.verbs) {
        if (verb.pad != image::Pad::none && !verb.is_machines()) {
            commands.resize(commands.size() + (verb.pad == image::Pad::up ? 4 : 1), {Input::Kind::command, row});
        }
        ++row;
    }
    if (image.is_real_time) {
        commands.resize(2 * commands.size() + 1, {Input::Kind::tick});
    }
    return commands;
}

Input likely_answer(const machine::Question& question, std::mt19937& random) {
    if (question.awaiting == machine::Awaiting::number) {
        return {Input::Kind::number, question.low};
    }
    const bool cancels = question.menu.empty() || (question.can_cancel && random() % 3 == 0);
    return cancels ? Input{Input::Kind::cancel}
                   : Input{Input::Kind::pick, random() % 4 != 0 ? 1 : 1 + static_cast<int>(random() % question.high)};
}

/// Puts the party at some encounter, so that the rehearsal sees more than the place where the game begins.
void move_elsewhere(machine::Machine& game, std::mt19937& random) {
    const image::Image& image = game.image();
    const std::size_t zone = random() % image.zones.size();
    if (image.zones[zone].encounters.empty()) {
        return;
    }
    const image::Placement& near = image.zones[zone].encounters[random() % image.zones[zone].encounters.size()];
    const std::map<std::string_view, std::size_t> place{{"zone", zone + 1}, {"x", near.x}, {"y", near.y}};
    Bytes state(game.state().begin(), game.state().end());
    for (const image::ColumnLayout& column : image.columns) {
        if (column.table == "party" && column.place == image::ColumnLayout::Place::state &&
            place.contains(column.column)) {
            const int width = column.width == image::ColumnLayout::Width::word ? 2 : 1;
            store(state, column.address + width - image::ram_base, place.at(column.column), width);
        }
    }
    game.load(state, image.resume);
}

void count_texts(const image::Image& image, const machine::Phrase& phrase, std::map<int, int>& counts) {
    if (phrase.text != 0) {
        ++counts[phrase.text];
        for (const char letter : image.texts[phrase.text - 1].content) {
            if (letter >= image::text_mark && letter < image::text_mark + image::max_text_arguments) {
                ++counts[phrase.arguments.at(letter - image::text_mark)];
            }
        }
    }
}

} // namespace

Rehearsal rehearse(const image::Image& image, const Blocks& blocks) {
    Rehearsal seen{.runs = std::vector<int>(blocks.all.size()), .runs_in_menus = std::vector<int>(blocks.all.size())};
    const std::vector<Input> commands = likely_commands(image);
    const machine::Program program(with_logs(image, blocks));
    std::mt19937 random(static_cast<std::uint32_t>(commands.size()));
    std::map<int, int> texts;
    std::map<int, int> backgrounds;
    std::optional<machine::Machine> game;
    std::uint64_t steps = 0;
    int stay = 0;
    for (int input = 0; input < rehearsed_inputs && !commands.empty() && steps < most_rehearsed_steps; ++input) {
        if (!game || game->awaiting() == machine::Awaiting::nothing) {
            steps += game.emplace(program, input).steps_run();
            continue;
        }
        if (game->awaiting() == machine::Awaiting::command && ++stay == commands_a_place && !image.zones.empty()) {
            stay = 0;
            move_elsewhere(*game, random);
            continue;
        }
        const bool is_command = game->awaiting() == machine::Awaiting::command;
        game->clear_log();
        steps -= game->steps_run();
        game->give(is_command ? commands[random() % commands.size()] : likely_answer(game->question(), random));
        steps += game->steps_run();
        for (auto log = game->log(); !log.empty(); log = log.subspan(3)) {
            ++(is_command ? seen.runs : seen.runs_in_menus).at(log[0] * log_span + log[2]);
        }
        if (is_command) {
            ++seen.commands;
            for (const machine::DrawnLabel& label : game->frame().labels) {
                count_texts(image, label.phrase, texts);
            }
            ++backgrounds[game->frame().pictures.empty() ? 0 : game->frame().pictures.front().picture];
        }
    }
    for (const auto& [counts, common] : {std::pair{&texts, &seen.texts}, {&backgrounds, &seen.backgrounds}}) {
        for (const auto& [number, count] : *counts) {
            if (number != 0 && count * 10 > seen.commands) {
                common->insert(number);
            }
        }
    }
    return seen;
}

} // namespace rpgdb::zx
