// Little-endian numbers in bytes, as the Z80 and TR-DOS keep them.
#pragma once

#include "dbms/image/image.hpp"

#include <span>
#include <string_view>

namespace rpgdb::zx {

using image::Bytes;
using ByteSpan = std::span<const std::uint8_t>;

inline void store(Bytes& bytes, std::size_t at, std::size_t value, int size) {
    for (int i = 0; i < size; ++i) {
        bytes.at(at + i) = static_cast<std::uint8_t>(value >> 8 * i);
    }
}

inline void append(Bytes& bytes, std::size_t value, int size = 1) {
    bytes.resize(bytes.size() + size);
    store(bytes, bytes.size() - size, value, size);
}

inline void append(Bytes& bytes, ByteSpan more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
}

[[nodiscard]] inline std::size_t number_at(ByteSpan bytes, std::size_t at, int size) {
    return size == 0 ? 0 : bytes[at] | number_at(bytes, at + 1, size - 1) << 8U;
}

[[nodiscard]] inline std::size_t word_at(ByteSpan bytes, std::size_t at) {
    return number_at(bytes, at, 2);
}

[[nodiscard]] inline ByteSpan bytes_of(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

[[nodiscard]] inline std::string_view chars_of(ByteSpan bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// How many whole units hold `size`.
[[nodiscard]] constexpr std::size_t units_for(std::size_t size, std::size_t unit) {
    return (size + unit - 1) / unit;
}

[[nodiscard]] constexpr std::size_t round_up(std::size_t size, std::size_t unit) {
    return units_for(size, unit) * unit;
}

} // namespace rpgdb::zx
