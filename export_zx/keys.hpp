// The Spectrum's keys, as runtime/keys.asm names them: a small letter, a digit, ' ' or '\n'.
#pragma once

#include "export_zx/bytes.hpp"

namespace rpgdb::zx {

/// A digit with Caps Shift.
[[nodiscard]] constexpr char shifted(char digit) {
    return static_cast<char>(digit - 32);
}

/// The button of a joystick.
inline constexpr char fire_key = shifted('9');

/// The key for each of the 32 Russian letters of Windows-1251, as they sound.
inline constexpr std::string_view cyrillic_keys = "abwgdevzijklmnoprstufhccssxyxeuq";

/// The keys that type a line of Windows-1251. All but letters and digits is passed over.
[[nodiscard]] std::string keys_for_line(ByteSpan letters);

/// The row of `verbs` for each of 128 keys, or 0. A direction takes its cursor key, and that key's plain digit too
/// unless a verb has it. Throws Error if a verb's key is one that the Spectrum lacks.
[[nodiscard]] Bytes verbs_by_key(const std::vector<image::Verb>& verbs);

} // namespace rpgdb::zx
