// An image's bytecode as blocks: stretches that are entered only at their start, and so can be put anywhere.
#pragma once

#include "dbms/image/disassembler.hpp"
#include "export_zx/bytes.hpp"

#include <optional>

namespace rpgdb::zx {

struct Block {
    /// The target of a jump or of a call is the index of a block. There is no plain `jump`.
    std::vector<image::Decoded> code;
    /// The block that runs next, unless it leaves or takes a jump.
    std::optional<std::size_t> then;
    /// "rule night_march", "procedure walk".
    std::string owner;
    /// Its place in Image::routines.
    std::size_t routine = 0;
};

struct Blocks {
    /// In the order of the routines and of their code.
    std::vector<Block> all;
    std::size_t start = 0;
    std::size_t resume = 0;
};

[[nodiscard]] Blocks split_into_blocks(const image::Image& image);

/// Appends the operands. That of a jump is given as the place in `code` of its target.
void append_operands(Bytes& code, const image::Decoded& instruction);
void append_instruction(Bytes& code, const image::Decoded& instruction);

} // namespace rpgdb::zx
