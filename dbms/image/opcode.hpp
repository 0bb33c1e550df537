#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace rpgdb::image {

/// opcodes.def says what each one does.
enum class Op : std::uint8_t {
#define OP(name, operands, pops, pushes) name,
#include "dbms/image/opcodes.def"
#undef OP
};

struct OpInfo {
    std::string_view name;
    std::string_view operands;
    int pops;
    int pushes;
};

inline constexpr std::array op_table{
#define OP(name, operands, pops, pushes) OpInfo{#name, operands, pops, pushes},
#include "dbms/image/opcodes.def"
#undef OP
};

/// The size of a Z80 JP instruction.
inline constexpr int opcode_stride = 3;
static_assert(op_table.size() * opcode_stride <= 256, "the Z80's jump table must fit one page");

[[nodiscard]] constexpr const OpInfo& info(Op op) {
    return op_table[static_cast<std::size_t>(op)];
}

[[nodiscard]] constexpr std::uint8_t opcode_byte(Op op) {
    return static_cast<std::uint8_t>(static_cast<int>(op) * opcode_stride);
}

/// The bytes that one letter of OpInfo::operands takes.
[[nodiscard]] constexpr int operand_size(char letter) {
    switch (letter) {
    case 'b':
    case 'c': return 1;
    case 'f': return 3;
    default: return 2;
    }
}

} // namespace rpgdb::image
