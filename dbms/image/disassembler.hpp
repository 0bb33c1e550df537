// Reads bytecode back, for the C++ machine and for people.
#pragma once

#include "dbms/image/image.hpp"
#include "dbms/image/opcode.hpp"

#include <optional>

namespace rpgdb::image {

struct Decoded {
    FarAddress address{};
    Op op{};
    /// `c` and `w` are signed, and `j` is the far address of the jump's target.
    std::array<int, 3> operands{};
};

[[nodiscard]] std::vector<Decoded> decode(const Image& image, const Routine& routine);

/// Where an instruction may jump to, and what it calls.
[[nodiscard]] std::optional<std::size_t> jump_target(const Decoded& instruction);
[[nodiscard]] bool is_call(Op op);
/// The operand that is either's address; null if it has none.
[[nodiscard]] int* code_operand(Decoded& instruction);

struct ListingLine {
    /// From the start of the routine, as are the targets of jumps.
    int offset = 0;
    std::string opcode;
    /// With the names of columns and routines in place of their addresses.
    std::string operands;
    /// The text that the instruction refers to, if any.
    std::string note;
};

[[nodiscard]] std::vector<ListingLine> disassemble(const Image& image, const Routine& routine);

} // namespace rpgdb::image
