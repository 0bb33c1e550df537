#include "export_zx/packed_files.hpp"

#include <zstd.h>

#include <algorithm>

namespace rpgdb::zx {

std::vector<DiskFile> pack_into_files(std::string_view prefix, std::string_view content) {
    constexpr int level = 9;
    Bytes packed(ZSTD_compressBound(content.size()));
    packed.resize(ZSTD_compress(packed.data(), packed.size(), content.data(), content.size(), level));
    std::vector<DiskFile> files;
    for (ByteSpan rest = packed; !rest.empty(); rest = rest.subspan(files.back().length)) {
        files.push_back(code_file(std::string(prefix) + static_cast<char>('A' + files.size()), 0,
                                  rest.first(std::min(max_file_sectors * sector_size, rest.size()))));
    }
    return files;
}

std::string unpack_files(std::string_view prefix, const std::vector<DiskFile>& files) {
    constexpr std::size_t largest = std::size_t{64} << 20U;
    const Bytes packed = join_files(prefix, files);
    const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    std::string content(size > largest ? 0 : size, '\0');
    return ZSTD_decompress(content.data(), content.size(), packed.data(), packed.size()) == size ? content : "";
}

} // namespace rpgdb::zx
