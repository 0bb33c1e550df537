#include "dbms/exchange/folder_cache.hpp"

#include "dbms/storage/files.hpp"

#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

namespace rpgdb::exchange {
namespace {

constexpr std::size_t cache_slots = 16;
constexpr std::size_t most_cached_bytes = std::size_t{32} << 20U;

} // namespace

bool copy_database(storage::Connection& from, storage::Connection& to) {
    const std::unique_ptr<sqlite3_backup, int (*)(sqlite3_backup*)> copy(
        sqlite3_backup_init(to.handle(), "main", from.handle(), "main"), sqlite3_backup_finish);
    return copy && sqlite3_backup_step(copy.get(), -1) == SQLITE_DONE;
}

FolderCache::FolderCache(const std::string& folder, const Files& files) : files_(files) {
    const char* const cache = std::getenv("XDG_CACHE_HOME");
    const char* const home = std::getenv("HOME");
    struct stat program {};
    if ((cache == nullptr && home == nullptr) || stat("/proc/self/exe", &program) != 0) {
        return;
    }
    slot_ =
        fmt::format("{}/rpgdb/folder-{}",
                    cache != nullptr && *cache != '\0' ? cache : fmt::format("{}/.cache", home == nullptr ? "" : home),
                    std::hash<std::string>{}(std::filesystem::canonical(folder)) % cache_slots);
    stamp_ = fmt::format("{} {} {}.{} {}\n", program.st_ino, program.st_size, program.st_ctim.tv_sec,
                         program.st_ctim.tv_nsec, files.size());
}

std::string FolderCache::heading(const Files::value_type& file) {
    return fmt::format("{} {} {}\n", file.first.size(), file.first, file.second.size());
}

bool FolderCache::fetch(storage::Connection& connection) const {
    std::ifstream kept(slot_, std::ios::binary | std::ios::ate);
    const std::streamoff end = kept.tellg();
    kept.seekg(0);
    std::string piece;
    const auto goes_on_with = [&](const std::string& expected) {
        piece.resize(expected.size());
        return kept.read(piece.data(), static_cast<std::streamsize>(piece.size())) && piece == expected;
    };
    if (!goes_on_with(stamp_) || !std::all_of(files_.begin(), files_.end(), [&](const auto& file) {
            return goes_on_with(heading(file)) && goes_on_with(file.second);
        })) {
        return false;
    }
    const sqlite3_int64 size = end - kept.tellg();
    piece.resize(size);
    // It is copied on, as a deserialized database leaves what is not yet committed out of serialize().
    storage::Connection view;
    return kept.read(piece.data(), size) &&
           sqlite3_deserialize(view.handle(), "main", reinterpret_cast<unsigned char*>(piece.data()), size, size,
                               SQLITE_DESERIALIZE_READONLY) == SQLITE_OK &&
           copy_database(view, connection);
}

void FolderCache::keep(storage::Connection& connection) const {
    std::string bytes = stamp_;
    for (const auto& file : files_) {
        bytes.append(heading(file)).append(file.second);
    }
    if (slot_.empty() || bytes.size() > most_cached_bytes) {
        return;
    }
    const std::filesystem::path folder = std::filesystem::path(slot_).parent_path();
    try {
        std::filesystem::create_directories(folder);
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
        storage::write_file(slot_, bytes.append(connection.serialize()));
    } catch (const std::runtime_error&) {
        return;
    }
}

} // namespace rpgdb::exchange
