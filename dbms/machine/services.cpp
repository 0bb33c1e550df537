// The opcodes that do more than compute: the map, text, pictures and input.
#include "dbms/machine/machine.hpp"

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

} // namespace

std::int16_t Machine::far_word(int address) const {
    return static_cast<std::int16_t>(image().pages.at(address) | image().pages.at(address + 1) << 8);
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

void Machine::draw_map(int side, int tiles, const std::array<int, 6>& arguments) {
    const auto [zone, corner, columns, rows, left, top] = arguments;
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

int Machine::serve(const Step& step) {
    using image::Op;
    const int* const places = program_->arguments().data() + step.x;
    const auto given = [&](int which) -> int { return word(places[which]); };
    const auto given_row = [&](int which) { return static_cast<image::Row>(given(which)); };
    // Its values start at `first`, and its text follows them.
    const auto phrase = [&](int first) {
        Phrase made{given_row(first + step.base)};
        for (int i = 0; i < step.base; ++i) {
            made.arguments.at(i) = static_cast<std::int16_t>(given(first + i));
        }
        return made;
    };

    switch (step.op) {
    case Op::burn_fuel: return fuel_-- == 0 ? step.base : goes_on;
    case Op::fault: return step.base;

    case Op::cell_offset: {
        const auto [zone, reached] = offset_cell(image(), given(0), given(1), given(2), given(3));
        set_word(step.to, zone);
        set_word(step.to + 2, reached);
        break;
    }
    case Op::cell_bits: set_word(step.to, cell_bits(given(0), given(1))); break;
    case Op::cell_terrain:
        set_word(step.to, image().zones.at(given(0) - 1).palette[cell_bits(given(0), given(1)) & 7]);
        break;
    case Op::cell_write: return write_cell(given(0), given(1), given(2)) ? goes_on : step.base;
    case Op::next_in_cell: set_word(step.to, program_->next_in_cell(given_row(0), given(1), given_row(2))); break;
    case Op::next_in_zone: set_word(step.to, program_->next_in_zone(given_row(0), given_row(1))); break;
    case Op::toward: set_word(step.to, toward(given(0), given(1), given(2), given(3), given(4))); break;

    case Op::say:
        if (audience_ != Audience::none) {
            story_.push_back(phrase(0));
        }
        break;
    case Op::draw_frame:
        if (audience_ == Audience::viewer) {
            frame_.pictures.clear();
            frame_.labels.clear();
            frame_.is_page = frame_.is_animated = false;
            calls_[call_depth_++] = next_step_;
            next_step_ = view_step_ = step.to;
        }
        break;
    case Op::draw_picture:
        if (given(0) != 0) {
            frame_.pictures.push_back({given(0), given(1), given(2)});
        }
        break;
    case Op::draw_label: frame_.labels.push_back({given(0), given(1), given(2), phrase(3)}); break;
    case Op::draw_map: draw_map(step.base, step.y, {given(0), given(1), given(2), given(3), given(4), given(5)}); break;
    case Op::clear_screen: frame_ = {.is_page = true, .is_animated = frame_.is_animated}; break;
    case Op::beat:
        frame_.is_animated = true;
        set_word(step.to, beat_);
        break;
    case Op::beep:
        if (audience_ == Audience::viewer) {
            sounds_.push_back({given(0), given(1)});
        }
        break;
    case Op::log:
        if (step.base == 0) {
            fired_.push_back(static_cast<std::uint16_t>(step.y));
            break;
        }
        log_.insert(log_.end(), {static_cast<std::int16_t>(step.y), static_cast<std::int16_t>(step.base)});
        for (int i = 0; i < step.base; ++i) {
            log_.push_back(word(places[i]));
        }
        break;

    case Op::await_command:
        checkpoint_log_size_ = log_.size();
        checkpoint_.assign(state().begin(), state().end());
        await(Awaiting::command, 1, static_cast<int>(image().verbs.size()));
        return 0;
    case Op::menu_begin:
    case Op::typed_begin:
        question_.is_typed = step.op == Op::typed_begin;
        question_.menu.clear();
        offers_to_pick_ = 0;
        break;
    case Op::offer:
        if (offers_to_pick_ == 0) {
            question_.menu.push_back({phrase(1), static_cast<std::uint16_t>(step.y), given_row(0)});
        } else if (--offers_to_pick_ == 0) {
            next_step_ = step.to;
        }
        break;
    case Op::menu_wait:
        if (question_.menu.empty() && !question_.is_typed) {
            break;
        }
        question_.can_cancel = step.base != 0;
        question_.has_default = step.base == 2;
        await(Awaiting::pick, 1, static_cast<int>(question_.menu.size()));
        return 0;
    case Op::ask_number: await(Awaiting::number, given(0), given(1)); return 0;
    case Op::finish: await(Awaiting::nothing, 0, 0); return 0;
    default: throw std::logic_error("the machine lacks the opcode " + std::string(info(step.op).name));
    }
    return goes_on;
}

} // namespace rpgdb::machine
