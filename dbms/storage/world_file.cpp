#include "dbms/storage/world_file.hpp"

#include <fmt/core.h>

#include <cstring>

namespace rpgdb::storage {
namespace {

constexpr std::int64_t application_id = 0x52504744; // "RPGD"
/// Five zones fill such a page almost exactly.
constexpr int page_size = 4096;

void tune(Connection& connection) {
    connection.script("PRAGMA secure_delete = OFF; PRAGMA cache_size = -16000");
}

} // namespace

void format_world(Connection& connection) {
    connection.script(fmt::format(R"(PRAGMA page_size = {}; PRAGMA application_id = {}; PRAGMA user_version = {};
CREATE TABLE rpgdb_definitions (
  place INTEGER PRIMARY KEY, file TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, text TEXT NOT NULL
) STRICT;
CREATE TABLE rpgdb_cells (
  zone TEXT NOT NULL UNIQUE REFERENCES zones, cells BLOB NOT NULL CHECK (length(cells) = {})
) STRICT)",
                                  page_size, application_id, format_version, zone_blob_size));
    tune(connection);
}

void check_world(Connection& connection, const std::string& path) {
    if (connection.value("PRAGMA application_id") != Value(application_id)) {
        throw Error(fmt::format("{} is not an rpgdb world", path));
    }
    const auto version = std::get<std::int64_t>(connection.value("PRAGMA user_version"));
    if (version > format_version) {
        throw Error(fmt::format("{} has format {}, and this rpgdb reads up to {}", path, version, format_version),
                    "use a newer rpgdb");
    }
    tune(connection);
}

Blob pack_cells(const Cells& cells) {
    std::array<std::uint8_t, zone_blob_size> pairs;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        pairs[i] = static_cast<std::uint8_t>(cells[2 * i] << 4U | (cells[2 * i + 1] & painted_bits));
    }
    return {std::string(reinterpret_cast<const char*>(pairs.data()), pairs.size())};
}

Cells unpack_cells(std::string_view blob) {
    std::array<std::uint8_t, zone_blob_size> pairs;
    if (blob.size() != pairs.size()) {
        throw Error("the world is damaged: a zone has lost its cells", "restore it from a copy");
    }
    std::memcpy(pairs.data(), blob.data(), pairs.size());
    Cells cells;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        cells[2 * i] = pairs[i] >> 4U;
        cells[2 * i + 1] = pairs[i] & painted_bits;
    }
    return cells;
}

} // namespace rpgdb::storage
