// Bytecode as Z80 code, for the first pages, which always lie from native_page_address on.
//
// The registers are the interpreter's: HL is the top of the stack. An instruction that only moves or compares values
// becomes a few bytes. For any other, BC is pointed at its operands, and its handler is jumped to; that goes on with
// the next opcode as ever, which is `native`.
#pragma once

#include "export_zx/blocks.hpp"
#include "export_zx/runtime.hpp"

namespace rpgdb::zx {

inline constexpr int native_page_address = 0xC000;
inline constexpr std::size_t max_native_pages = 2;

/// The opcodes that runtime/runtime.asm adds to those of opcodes.def.
inline constexpr std::uint8_t opcode_native = 0xFB;
inline constexpr std::uint8_t opcode_jump_far = 0xFD;

/// Appends a block, which bytecode and Z80 code alike may enter. `page` starts at far address 0, and the targets of
/// jumps and calls are far addresses.
void append_native(Bytes& page, std::span<const image::Decoded> code, const Symbols& symbols);

/// These may follow a block, whichever way it ends.
void append_native_jump(Bytes& page, std::size_t place);
void append_native_far_jump(Bytes& page, std::size_t far_address, const Symbols& symbols);

} // namespace rpgdb::zx
