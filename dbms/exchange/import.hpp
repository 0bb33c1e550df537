// Files from outside, into a world. All throw Error, and leave it to the transaction to undo what they began.
#pragma once

#include "dbms/exchange/map_file.hpp"
#include "dbms/query/world.hpp"

namespace rpgdb::exchange {

struct ImportReport {
    Notes notes;
    /// If it is set, each change is listed in it: what happens, to what, the value before and the value after.
    std::optional<query::Result> changes;

    void list(std::string_view change, std::string what, storage::Value before = {}, storage::Value after = {}) {
        if (changes) {
            changes->rows.push_back({std::string(change), std::move(what), std::move(before), std::move(after)});
        }
    }
};

struct TableImport {
    std::string table;
    /// Each is HEADER=COLUMN, for a header that is not its column's name.
    std::vector<std::string> renames;
    /// By column, values that all rows have.
    std::map<std::string, storage::Value> fixed;
};

/// Adds rows, and updates those whose key is there, in the columns that the file has. Makes the table if need be.
void import_table(query::World& world, const Source& file, const TableImport& request, ImportReport& report);

/// The map's south-west corner goes to that of `zone`. Each of `tiles` is ID=TERRAIN, as docs/files.md describes.
void import_map(query::World& world, const MapFile& map, std::string zone, const std::vector<std::string>& tiles,
                ImportReport& report);

/// A PNG, or the 6,912 bytes of a Spectrum's screen, becomes the row `id` of `pictures`.
void import_picture(query::World& world, const std::string& file, std::string bytes, const std::string& id,
                    ImportReport& report);

} // namespace rpgdb::exchange
