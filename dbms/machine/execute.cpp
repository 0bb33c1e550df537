// The interpreter: one case for each row of opcodes.def.
#include "dbms/image/dice.hpp"
#include "dbms/machine/machine.hpp"

#include <algorithm>
#include <stdexcept>

namespace rpgdb::machine {

namespace {

constexpr int first_edit = image::CellEdits::address + 1;

std::pair<int, int> offset_cell(const image::Image& image, int zone, int place, int dx, int dy) {
    constexpr int side = image::Zone::side;
    if (zone == 0) {
        return {0, 0};
    }
    const int x = place % 256 + dx + side;
    const int y = place / 256 + dy + side;
    const int reached = image.zones.at(zone - 1).around.at(y / side * 3 + x / side);
    return {reached, reached == 0 ? 0 : y % side * 256 + x % side};
}

int checked_divisor(int divisor) {
    if (divisor == 0) {
        throw std::logic_error("the bytecode divides by zero");
    }
    return divisor;
}

} // namespace

std::int16_t Machine::far_word(int address) const {
    return static_cast<std::int16_t>(image().pages.at(address) | image().pages.at(address + 1) << 8);
}

int Machine::roll(int count, int sides) {
    std::uint32_t generator = static_cast<std::uint16_t>(word(image::generator_address)) |
                              static_cast<std::uint32_t>(word(image::generator_address + 2)) << 16U;
    int sum = 0;
    for (int die = 0; die < count; ++die) {
        sum += image::roll_die(generator, sides);
    }
    set_word(image::generator_address, static_cast<int>(generator & 0xFFFFU));
    set_word(image::generator_address + 2, static_cast<int>(generator >> 16U));
    return sum;
}

int Machine::find_edit(int zone, int place) const {
    for (int edit = 0; edit < ram_[image::CellEdits::address]; ++edit) {
        const int entry = first_edit + edit * image::CellEdits::entry_size;
        if (word(entry) == zone && word(entry + 2) == place) {
            return entry;
        }
    }
    return 0;
}

int Machine::cell_bits(int zone, int place) const {
    if (const int entry = find_edit(zone, place)) {
        return ram_[entry + 4];
    }
    return image().zones.at(zone - 1).cells.at(place / 256 * image::Zone::side + place % 256) & 0x0F;
}

bool Machine::write_cell(int zone, int place, int bits) {
    int entry = find_edit(zone, place);
    if (entry == 0) {
        std::uint8_t& count = ram_[image::CellEdits::address];
        if (count >= image().edits.capacity) {
            return false;
        }
        entry = first_edit + count++ * image::CellEdits::entry_size;
        set_word(entry, zone);
        set_word(entry + 2, place);
    }
    ram_[entry + 4] = static_cast<std::uint8_t>(bits);
    return true;
}

int Machine::toward(int from_zone, int from, int goal_zone, int goal, int mask) {
    if (from_zone == 0 || from_zone != goal_zone) {
        return 0;
    }
    const std::uint8_t* edits = &ram_[image::CellEdits::address];
    return ways_.toward(image(), {edits, 1 + std::size_t{*edits} * image::CellEdits::entry_size},
                        static_cast<image::Row>(from_zone), from, goal, static_cast<std::uint16_t>(mask));
}

void Machine::draw_map(int side, int tiles, const std::int16_t* arguments) {
    const auto [zone, corner, columns, rows, left, top] =
        std::array<int, 6>{arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]};
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const auto [reached, place] = offset_cell(image(), zone, corner, column, rows - 1 - row);
            const int terrain = reached == 0 ? 0 : image().zones.at(reached - 1).palette[cell_bits(reached, place) & 7];
            if (const int picture = far_word(tiles + 2 * terrain)) {
                frame_.pictures.push_back({picture, left + column * side, top + row * side * 8});
            }
        }
    }
}

int Machine::execute() {
    using image::Op;
    // The registers are locals, since a store to RAM might alias any member.
    const Step* const steps = program_->steps().data();
    const Step* next = steps + next_step_;
    std::uint8_t* const ram = ram_.data();
    std::uint8_t depth = stack_depth_;
    std::uint64_t count = 0;

    const auto push = [&](int value) { stack_[depth++] = static_cast<std::int16_t>(value); };
    const auto pop = [&]() -> int { return stack_[--depth]; };
    const auto pop_row = [&] { return static_cast<image::Row>(pop()); };
    const auto byte = [&](int address) -> std::uint8_t& { return ram[address & 0xFFFF]; };
    const auto combine = [&](auto operation) {
        const int y = pop();
        push(operation(pop(), y));
    };
    const auto jump_on = [&](bool taken, int target) { next = taken ? steps + target : next; };
    const auto compare = [&](auto holds, int target) {
        const int y = pop();
        jump_on(holds(pop(), y), target);
    };
    const auto enter = [&](int target) {
        calls_[call_depth_++] = static_cast<int>(next - steps);
        next = steps + target;
    };
    const auto pop_phrase = [&](int arguments) {
        Phrase phrase{pop_row()};
        while (arguments > 0) {
            phrase.arguments.at(--arguments) = static_cast<std::int16_t>(pop());
        }
        return phrase;
    };
    const auto suspend = [&](int fault) {
        next_step_ = static_cast<int>(next - steps);
        stack_depth_ = depth;
        steps_run_ += count;
        return fault;
    };

    for (;;) {
        const Step& step = *next++;
        ++count;
        switch (step.op) {
        case Op::push_byte:
        case Op::push_word: push(step.a); break;
        case Op::dup: push(stack_[static_cast<std::uint8_t>(depth - 1)]); break;
        case Op::drop: pop(); break;
        case Op::swap: {
            const int y = pop();
            const int x = pop();
            push(y);
            push(x);
            break;
        }

        case Op::load_byte: push(byte(step.a)); break;
        case Op::load_word: push(word(step.a)); break;
        case Op::store_byte: byte(step.a) = static_cast<std::uint8_t>(pop()); break;
        case Op::store_word: set_word(step.a, pop()); break;
        case Op::get_byte: push(byte(step.a + pop_row())); break;
        case Op::get_word: push(word(step.a + 2 * pop_row())); break;
        case Op::get_bit: {
            const int row = pop_row();
            push(byte(step.a + row / 8) >> row % 8 & 1);
            break;
        }
        case Op::set_byte: {
            const int row = pop_row();
            byte(step.a + row) = static_cast<std::uint8_t>(pop());
            break;
        }
        case Op::set_word: {
            const int row = pop_row();
            set_word(step.a + 2 * row, pop());
            break;
        }
        case Op::set_bit: {
            const int row = pop_row();
            std::uint8_t& bits = byte(step.a + row / 8);
            bits = static_cast<std::uint8_t>((bits & ~(1 << row % 8)) | (pop() & 1) << row % 8);
            break;
        }
        case Op::field_byte: push(byte(step.b + word(step.a))); break;
        case Op::field_word: push(word(step.b + 2 * word(step.a))); break;
        case Op::far_byte: push(image().pages.at(step.a + pop_row())); break;
        case Op::far_word: push(far_word(step.a + 2 * pop_row())); break;

        case Op::add: combine(std::plus{}); break;
        case Op::add_small: push(pop() + step.a); break;
        case Op::subtract: combine(std::minus{}); break;
        case Op::multiply: combine(std::multiplies{}); break;
        case Op::divide: combine([](int x, int y) { return x / checked_divisor(y); }); break;
        case Op::remainder: combine([](int x, int y) { return x % checked_divisor(y); }); break;
        case Op::negate: push(-pop()); break;
        case Op::minimum: combine([](int x, int y) { return std::min(x, y); }); break;
        case Op::maximum: combine([](int x, int y) { return std::max(x, y); }); break;
        case Op::equal: combine(std::equal_to{}); break;
        case Op::less: combine(std::less{}); break;
        case Op::is_zero: push(pop() == 0 ? 1 : 0); break;
        case Op::roll: combine([this](int dice, int sides) { return roll(dice, sides); }); break;

        case Op::jump: next = steps + step.a; break;
        case Op::jump_if: jump_on(pop() != 0, step.a); break;
        case Op::jump_unless: jump_on(pop() == 0, step.a); break;
        case Op::jump_equal: compare(std::equal_to{}, step.a); break;
        case Op::jump_unequal: compare(std::not_equal_to{}, step.a); break;
        case Op::jump_less: compare(std::less{}, step.a); break;
        case Op::jump_not_less: compare(std::greater_equal{}, step.a); break;
        case Op::next_row:
            if (const int row = word(step.a); row != step.b) {
                set_word(step.a, row + 1);
                next = steps + step.c;
            }
            break;
        case Op::call: enter(step.a); break;
        case Op::leave: next = steps + calls_[--call_depth_]; break;

        case Op::check_range: {
            const int x = pop();
            if (x < step.a || x > step.b) {
                return suspend(step.c);
            }
            push(x);
            break;
        }
        case Op::burn_fuel:
            if (fuel_-- == 0) {
                return suspend(step.a);
            }
            break;
        case Op::fault: return suspend(step.a);

        case Op::cell_offset: {
            const int dy = pop();
            const int dx = pop();
            const int place = pop();
            const auto [zone, reached] = offset_cell(image(), pop(), place, dx, dy);
            push(zone);
            push(reached);
            break;
        }
        case Op::cell_bits: combine([this](int zone, int place) { return cell_bits(zone, place); }); break;
        case Op::cell_terrain:
            combine(
                [this](int zone, int place) { return image().zones.at(zone - 1).palette[cell_bits(zone, place) & 7]; });
            break;
        case Op::cell_write: {
            const int bits = pop();
            const int place = pop();
            if (!write_cell(pop(), place, bits)) {
                return suspend(step.a);
            }
            break;
        }
        case Op::next_in_cell: {
            const image::Row after = pop_row();
            const int place = pop();
            push(program_->next_in_cell(pop_row(), place, after));
            break;
        }
        case Op::next_in_zone: {
            const image::Row after = pop_row();
            push(program_->next_in_zone(pop_row(), after));
            break;
        }
        case Op::toward: {
            depth -= 5;
            const std::int16_t* given = &stack_[depth];
            push(toward(given[0], given[1], given[2], given[3], given[4]));
            break;
        }

        case Op::say:
            if (const Phrase phrase = pop_phrase(step.a); audience_ != Audience::none) {
                story_.push_back(phrase);
            }
            break;
        case Op::draw_frame:
            if (audience_ == Audience::viewer) {
                frame_.pictures.clear();
                frame_.labels.clear();
                frame_.is_page = frame_.is_animated = false;
                view_step_ = step.a;
                enter(step.a);
            }
            break;
        case Op::draw_picture: {
            const int y = pop();
            const int column = pop();
            if (const int picture = pop()) {
                frame_.pictures.push_back({picture, column, y});
            }
            break;
        }
        case Op::draw_label: {
            const Phrase phrase = pop_phrase(step.a);
            const int width = pop();
            const int column = pop();
            frame_.labels.push_back({pop(), column, width, phrase});
            break;
        }
        case Op::draw_map: draw_map(step.a, step.b, &stack_[depth -= 6]); break;
        case Op::clear_screen: frame_ = {.is_page = true, .is_animated = frame_.is_animated}; break;
        case Op::beat:
            frame_.is_animated = true;
            push(beat_);
            break;
        case Op::beep:
            if (depth -= 2; audience_ == Audience::viewer) {
                sounds_.push_back({stack_[depth], stack_[depth + 1]});
            }
            break;
        case Op::log:
            depth = static_cast<std::uint8_t>(depth - step.a);
            note(step.b, std::span(stack_).subspan(depth, step.a));
            break;

        case Op::await_command:
            checkpoint_log_size_ = log_.size();
            checkpoint_.assign(state().begin(), state().end());
            await(Awaiting::command, 1, static_cast<int>(image().verbs.size()));
            return suspend(0);
        case Op::menu_begin:
        case Op::typed_begin:
            question_.is_typed = step.op == Op::typed_begin;
            question_.menu.clear();
            offers_to_pick_ = 0;
            break;
        case Op::offer: {
            const Phrase label = pop_phrase(step.a);
            const image::Row row = pop_row();
            if (offers_to_pick_ == 0) {
                question_.menu.push_back({label, static_cast<std::uint16_t>(step.b), row});
            } else {
                jump_on(--offers_to_pick_ == 0, step.c);
            }
            break;
        }
        case Op::menu_wait:
            if (question_.menu.empty() && !question_.is_typed) {
                break;
            }
            question_.can_cancel = step.a != 0;
            question_.has_default = step.a == 2;
            await(Awaiting::pick, 1, static_cast<int>(question_.menu.size()));
            return suspend(0);
        case Op::ask_number: {
            const int high = pop();
            await(Awaiting::number, pop(), high);
            return suspend(0);
        }
        case Op::finish: await(Awaiting::nothing, 0, 0); return suspend(0);
        }
    }
}

} // namespace rpgdb::machine
