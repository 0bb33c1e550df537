#include "export_zx/blocks.hpp"

#include "dbms/image/assembler.hpp"

#include <set>

namespace rpgdb::zx {

using image::Op;

namespace {

/// Keeps a block well within a page, whatever is added to it.
constexpr std::size_t longest_block = 40;

} // namespace

Blocks split_into_blocks(const image::Image& image) {
    Blocks blocks;
    std::map<std::size_t, std::size_t> block_at;
    for (const image::Routine& routine : image.routines) {
        const std::vector<image::Decoded> code = decode(image, routine);
        std::set entries{static_cast<std::size_t>(image.start), static_cast<std::size_t>(image.resume)};
        for (const image::Decoded& instruction : code) {
            entries.insert(jump_target(instruction).value_or(*entries.begin()));
        }
        std::string owner = routine.name;
        bool has_ended = true;
        for (const image::Decoded& instruction : code) {
            const auto address = static_cast<std::size_t>(instruction.address);
            const auto rule = routine.rules.find(static_cast<int>(address - static_cast<std::size_t>(routine.start)));
            owner = rule == routine.rules.end() ? owner : rule->second;
            if (has_ended || entries.contains(address) || rule != routine.rules.end()) {
                block_at[address] = blocks.all.size();
                blocks.all.push_back(
                    {.owner = owner, .routine = static_cast<std::size_t>(&routine - image.routines.data())});
            }
            blocks.all.back().code.push_back(instruction);
            has_ended = jump_target(instruction) || !falls_through(instruction.op) ||
                        blocks.all.back().code.size() == longest_block;
        }
    }
    for (Block& block : blocks.all) {
        for (image::Decoded& instruction : block.code) {
            if (int* target = code_operand(instruction)) {
                *target = static_cast<int>(block_at.at(*target));
            }
        }
        if (block.code.back().op == Op::jump) {
            block.then = jump_target(block.code.back());
            block.code.pop_back();
        } else if (falls_through(block.code.back().op)) {
            block.then = &block - blocks.all.data() + 1;
        }
    }
    blocks.start = block_at.at(static_cast<std::size_t>(image.start));
    blocks.resume = block_at.at(static_cast<std::size_t>(image.resume));
    return blocks;
}

void append_operands(Bytes& code, const image::Decoded& instruction) {
    const int* operand = instruction.operands.data();
    for (const char letter : info(instruction.op).operands) {
        const int size = image::operand_size(letter);
        append(code, *operand++ - (letter == 'j' ? code.size() + size : 0), size);
    }
}

void append_instruction(Bytes& code, const image::Decoded& instruction) {
    code.push_back(opcode_byte(instruction.op));
    append_operands(code, instruction);
}

} // namespace rpgdb::zx
