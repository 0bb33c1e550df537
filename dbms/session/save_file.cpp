// A save on the host: a signature, and then, packed by zlib with its checksum, a digit that is 1 if the game is over,
// the names, a 0 and the state.
#include "dbms/session/save.hpp"

#include <fmt/core.h>
#include <zlib.h>

namespace rpgdb::session {
namespace {

constexpr std::string_view save_signature = "rpgdb save 1\n";
constexpr std::size_t largest_save = std::size_t{64} << 20U;

} // namespace

std::string encode_save(const Save& save) {
    const std::string plain =
        (save.is_over ? '1' : '0') + save.names + '\0' + std::string(save.state.begin(), save.state.end());
    uLongf size = compressBound(plain.size());
    std::string packed(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
                 plain.size()) != Z_OK) {
        throw std::bad_alloc();
    }
    return std::string(save_signature) + packed.substr(0, size);
}

bool looks_like_save(std::string_view file) {
    return file.starts_with(save_signature);
}

Save decode_save(std::string_view file, const std::string& name) {
    if (!looks_like_save(file)) {
        throw Error(fmt::format("{} is {}", name, file.empty() ? "empty" : "not a saved game"),
                    "rpgdb play --save makes one");
    }
    file.remove_prefix(save_signature.size());
    std::string plain;
    int status = Z_BUF_ERROR;
    for (std::size_t room = 0x10000; status == Z_BUF_ERROR && room <= largest_save; room *= 4) {
        plain.resize(room);
        uLongf size = room;
        status = uncompress(reinterpret_cast<Bytef*>(plain.data()), &size, reinterpret_cast<const Bytef*>(file.data()),
                            file.size());
        plain.resize(size);
    }
    const std::size_t end = plain.find('\0');
    if (status != Z_OK || end == std::string::npos || end == 0) {
        throw Error(fmt::format("{} is damaged", name), "use an earlier save");
    }
    return {
        plain.substr(1, end - 1), {plain.begin() + static_cast<std::ptrdiff_t>(end) + 1, plain.end()}, plain[0] == '1'};
}

} // namespace rpgdb::session
