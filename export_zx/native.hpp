// Bytecode as Z80 code, for the first pages, which always lie side by side from native_address on.
//
// An instruction that only moves, adds or compares values becomes a few bytes. For any other, BC is pointed at its
// operands, and its handler is jumped to; that goes on with the next opcode as ever, which is `native`.
// runtime/native.asm has the ways in and out.
#pragma once

#include "export_zx/blocks.hpp"
#include "export_zx/runtime.hpp"

#include <functional>

namespace rpgdb::zx {

inline constexpr int native_address = 0xC000;
inline constexpr std::size_t max_native_size = 0x4000;

/// The opcodes that runtime/runtime.asm adds to those of opcodes.def.
inline constexpr std::uint8_t opcode_jump_native = 0xF8;
inline constexpr std::uint8_t opcode_native = 0xFB;
inline constexpr std::uint8_t opcode_jump_far = 0xFD;

/// Where a jump or a call leads.
struct Target {
    std::size_t far_address = 0;
    bool is_native = false;
};

/// Not one that waits for the player or draws a frame, since the interpreter then finds its place again by page.
[[nodiscard]] bool can_be_native(const Block& block);

/// These append to `pages`, which start at far address 0. The first stands before a block that is called.
inline constexpr std::size_t native_entry_size = 2;
void append_native_entry(Bytes& pages);
/// `target` is asked for each block that the code names: for a jump, it must give Z80 code.
void append_native(Bytes& pages, std::span<const image::Decoded> code, const Symbols& symbols,
                   const std::function<Target(image::Op, std::size_t block)>& target);
void append_native_jump(Bytes& pages, Target target, const Symbols& symbols);

} // namespace rpgdb::zx
