#include "dbms/exchange/tiled_layer.hpp"

#include "dbms/exchange/numbers.hpp"
#include "grammar/diagnostic.hpp"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

namespace rpgdb::exchange {
namespace {

std::string from_base64(std::string_view text) {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string bytes;
    std::uint32_t bits = 0;
    unsigned held = 0;
    for (const char letter : text) {
        if (const std::size_t digit = alphabet.find(letter); digit != std::string_view::npos) {
            bits = bits << 6U | static_cast<std::uint32_t>(digit);
            held += 6;
        } else if (std::string_view(" \t\r\n=").find(letter) == std::string_view::npos) {
            throw Error("the layer's data is not base64");
        }
        if (held >= 8) {
            held -= 8;
            bytes += static_cast<char>(bits >> held);
        }
    }
    return bytes;
}

/// None if the data is damaged or does not fit.
std::optional<std::size_t> inflate_into(std::string& room, std::string& packed) {
    constexpr int gzip_or_zlib = MAX_WBITS + 32;
    z_stream stream{};
    stream.next_in = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(room.data());
    stream.avail_out = static_cast<uInt>(room.size());
    const bool whole = inflateInit2(&stream, gzip_or_zlib) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    return whole ? std::optional<std::size_t>(stream.total_out) : std::nullopt;
}

std::string unpack_layer(std::string packed, std::string_view compression, std::size_t size) {
    if (compression.empty()) {
        return packed;
    }
    std::string bytes(size, '\0');
    std::optional<std::size_t> unpacked;
    if (compression == "gzip" || compression == "zlib") {
        unpacked = inflate_into(bytes, packed);
    } else if (compression == "zstd") {
        const std::size_t result = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
        unpacked = ZSTD_isError(result) != 0 ? std::nullopt : std::optional(result);
    } else {
        throw Error(fmt::format("'{}' is no compression that Tiled uses", compression), "choose gzip, zlib or zstd");
    }
    if (!unpacked) {
        throw Error(fmt::format("the layer's {} data is damaged, or is more than the layer holds", compression));
    }
    bytes.resize(*unpacked);
    return bytes;
}

} // namespace

std::vector<std::uint32_t> tiles_from_csv(std::string_view text, std::size_t count) {
    constexpr std::string_view between = ", \t\r\n";
    std::vector<std::uint32_t> tiles;
    for (std::size_t at = text.find_first_not_of(between); at != std::string_view::npos && tiles.size() <= count;) {
        const std::string_view word = text.substr(at, text.find_first_of(between, at) - at);
        const auto tile = parse_integer<std::uint32_t>(word);
        if (!tile) {
            throw Error(fmt::format("the layer holds '{}', which is not a tile's number", word));
        }
        tiles.push_back(*tile);
        at = text.find_first_not_of(between, at + word.size());
    }
    return tiles;
}

std::vector<std::uint32_t> tiles_from_base64(std::string_view text, std::string_view compression, std::size_t count) {
    constexpr std::size_t width = sizeof(std::uint32_t);
    const std::string bytes = unpack_layer(from_base64(text), compression, count * width);
    std::vector<std::uint32_t> tiles(bytes.size() / width);
    for (std::size_t i = 0; i < tiles.size() * width; ++i) {
        tiles[i / width] |= std::uint32_t{static_cast<std::uint8_t>(bytes[i])} << (i % width * 8);
    }
    return tiles;
}

} // namespace rpgdb::exchange
