// The encodings of a Tiled layer. Both functions throw Error, without a place.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace rpgdb::exchange {

/// Both stop soon after `count` tiles, so a small file cannot unpack into a huge one.
[[nodiscard]] std::vector<std::uint32_t> tiles_from_csv(std::string_view text, std::size_t count);

/// `compression` is empty, gzip, zlib or zstd.
[[nodiscard]] std::vector<std::uint32_t> tiles_from_base64(std::string_view text, std::string_view compression,
                                                           std::size_t count);

} // namespace rpgdb::exchange
