#include "dbms/exchange/folder_cache.hpp"

#include "dbms/storage/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <numeric>

namespace rpgdb::exchange {
namespace {

constexpr std::size_t cache_slots = 16;
constexpr std::size_t most_cached_bytes = std::size_t{64} << 20U;
constexpr std::size_t pieces_before_files = 3;

} // namespace

FolderCache::FolderCache(const std::string& folder) {
    const char* const cache = std::getenv("XDG_CACHE_HOME");
    const char* const home = std::getenv("HOME");
    struct stat program {};
    if (folder.empty() || (cache == nullptr && home == nullptr) || stat("/proc/self/exe", &program) != 0) {
        return;
    }
    slot_ =
        fmt::format("{}/rpgdb/folder-{}",
                    cache != nullptr && *cache != '\0' ? cache : fmt::format("{}/.cache", home == nullptr ? "" : home),
                    std::hash<std::string>{}(std::filesystem::canonical(folder)) % cache_slots);
    stamp_ =
        fmt::format("{} {} {}.{}", program.st_ino, program.st_size, program.st_ctim.tv_sec, program.st_ctim.tv_nsec);
    if (access(slot_.c_str(), R_OK) == 0) {
        take(storage::read_file(slot_));
    }
}

void FolderCache::take(std::string bytes) {
    bytes_ = std::move(bytes);
    pieces_.clear();
    std::string_view rest = bytes_;
    for (std::size_t size = 0; rest.size() >= sizeof size; rest.remove_prefix(sizeof size + size)) {
        if (std::memcpy(&size, rest.data(), sizeof size); size > rest.size() - sizeof size) {
            break;
        }
        pieces_.push_back(rest.substr(sizeof size, size));
    }
    if (!rest.empty() || pieces_.size() < pieces_before_files || pieces_.size() % 2 == 0 || pieces_[0] != stamp_) {
        pieces_.clear();
    }
}

std::optional<std::vector<std::string>> FolderCache::changes_in(const Files& files) const {
    std::vector<std::string> changed;
    std::size_t next = pieces_before_files;
    for (const auto& [path, content] : files) {
        const bool is_kept = next < pieces_.size() && pieces_[next] == path;
        if (!is_kept || pieces_[next + 1] != content) {
            changed.push_back(path);
        }
        next += is_kept ? 2 : 0;
    }
    return next == pieces_.size() ? std::optional(std::move(changed)) : std::nullopt;
}

void FolderCache::keep(const Files& files, std::string_view filed, std::string_view whole) {
    std::vector<std::string_view> pieces{stamp_, filed, whole};
    for (const auto& [path, content] : files) {
        pieces.insert(pieces.end(), {path, content});
    }
    std::string bytes;
    bytes.reserve(std::transform_reduce(pieces.begin(), pieces.end(), std::size_t{0}, std::plus(),
                                        [](std::string_view piece) { return sizeof(std::size_t) + piece.size(); }));
    for (const std::string_view piece : pieces) {
        const std::size_t size = piece.size();
        bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(piece);
    }
    take(std::move(bytes));
    if (slot_.empty() || bytes_.size() > most_cached_bytes) {
        return;
    }
    const std::filesystem::path folder = std::filesystem::path(slot_).parent_path();
    try {
        std::filesystem::create_directories(folder);
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
        storage::write_file(slot_, bytes_);
    } catch (const std::runtime_error&) {
        return;
    }
}

} // namespace rpgdb::exchange
