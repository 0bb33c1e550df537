#include "dbms/image/disassembler.hpp"

#include <fmt/core.h>

namespace rpgdb::image {

namespace {

bool is_indexed(Op op, std::size_t operand) {
    const bool is_field = op == Op::field_byte || op == Op::field_word;
    return is_field ? operand == 1 : (op >= Op::get_byte && op <= Op::set_bit);
}

std::string column_name(const ColumnLayout& column) {
    return column.table + "." + column.column;
}

std::string ram_name(const Image& image, int address, bool indexed) {
    for (const ColumnLayout& column : image.columns) {
        const int offset = address - static_cast<int>(column.address);
        const int row = column.width == ColumnLayout::Width::word ? offset / 2 : offset;
        if (column.place == ColumnLayout::Place::paged) {
            continue;
        }
        if (indexed && offset == 0) {
            return column_name(column);
        }
        if (!indexed && column.width != ColumnLayout::Width::bit && row >= 1 && row <= column.rows) {
            return column.rows == 1 ? column_name(column) : fmt::format("{}[{}]", column_name(column), row);
        }
    }
    const int scratch = address - ram_base - static_cast<int>(image.ram.size());
    return scratch >= 0 ? fmt::format("scratch+{}", scratch) : fmt::format("0x{:04X}", address);
}

std::string far_name(const Image& image, std::uint32_t address) {
    for (const Routine& routine : image.routines) {
        if (routine.start == FarAddress{address}) {
            return routine.name;
        }
    }
    for (const ColumnLayout& column : image.columns) {
        if (column.place == ColumnLayout::Place::paged && column.address == address) {
            return column_name(column);
        }
    }
    return fmt::format("0x{:06X}", address);
}

/// A text on one line, with {0} for its first argument.
std::string text_note(const Image& image, int text) {
    std::string note;
    if (text >= 1 && static_cast<std::size_t>(text) <= image.texts.size()) {
        for (const char letter : image.texts[text - 1].content) {
            if (letter >= number_mark && letter < text_mark + max_text_arguments) {
                note += fmt::format("{{{}}}", letter % max_text_arguments);
            } else {
                note += letter == '\n' ? ' ' : letter;
            }
        }
    }
    return note;
}

} // namespace

std::optional<std::size_t> jump_target(const Decoded& instruction) {
    const std::string_view letters = info(instruction.op).operands;
    return letters.ends_with('j') ? std::optional<std::size_t>(instruction.operands.at(letters.size() - 1))
                                  : std::nullopt;
}

bool is_call(Op op) {
    return op == Op::call || op == Op::draw_frame;
}

int* code_operand(Decoded& instruction) {
    const bool has_one = jump_target(instruction) || is_call(instruction.op);
    return has_one ? &instruction.operands.at(info(instruction.op).operands.size() - 1) : nullptr;
}

std::vector<Decoded> decode(const Image& image, const Routine& routine) {
    std::vector<Decoded> code;
    auto at = static_cast<std::uint32_t>(routine.start);
    const std::uint32_t end = at + routine.size;
    while (at < end) {
        Decoded instruction{FarAddress{at}, static_cast<Op>(image.pages.at(at) / opcode_stride)};
        ++at;
        int* operand = instruction.operands.data();
        for (const char letter : op_table.at(static_cast<std::size_t>(instruction.op)).operands) {
            int number = 0;
            for (int byte = 0; byte < operand_size(letter); ++byte) {
                number |= image.pages.at(at++) << (8 * byte);
            }
            const int sign_bit = std::string_view("cwj").find(letter) == std::string_view::npos
                                     ? 0
                                     : 1 << (8 * operand_size(letter) - 1);
            *operand++ = (number ^ sign_bit) - sign_bit + (letter == 'j' ? static_cast<int>(at) : 0);
        }
        code.push_back(instruction);
    }
    return code;
}

std::vector<ListingLine> disassemble(const Image& image, const Routine& routine) {
    const auto start = static_cast<int>(routine.start);
    std::vector<ListingLine> lines;
    int last_pushed = 0;
    for (const auto& [address, op, operands] : decode(image, routine)) {
        ListingLine line{static_cast<int>(address) - start, std::string(info(op).name)};
        for (std::size_t i = 0; i < info(op).operands.size(); ++i) {
            const int number = operands.at(i);
            line.operands += i == 0 ? "" : ", ";
            switch (info(op).operands[i]) {
            case 'a': line.operands += ram_name(image, number, is_indexed(op, i)); break;
            case 'f': line.operands += far_name(image, number); break;
            case 'j': line.operands += fmt::format("-> {}", number - start); break;
            case 't': line.note = text_note(image, number); [[fallthrough]];
            default: line.operands += std::to_string(number);
            }
        }
        if (op == Op::say || op == Op::draw_label || op == Op::offer) {
            line.note = text_note(image, last_pushed);
        }
        last_pushed = op == Op::push_byte || op == Op::push_word ? operands[0] : 0;
        lines.push_back(std::move(line));
    }
    return lines;
}

} // namespace rpgdb::image
