// Makes worlds in memory of a folder's files, and reads no more of them than has changed since the cache last saw them.
#pragma once

#include "dbms/exchange/folder_cache.hpp"
#include "dbms/exchange/world_reader.hpp"

namespace rpgdb::exchange {

class WorldLoader {
public:
    /// `equip` gives each new world its table functions, which statements in rules/ may use. `folder` may be empty.
    WorldLoader(const std::string& folder, query::Library standard, std::function<void(query::World&)> equip)
        : cache_(folder), standard_(std::move(standard)), equip_(std::move(equip)) {}

    /// Its definitions may be in doubt. Throws Error.
    [[nodiscard]] std::unique_ptr<query::World> load(const Files& files, Reading& reading) const;
    /// For a world that load() gave, once its definitions are known to hold.
    void keep(const Files& files, query::World& world, const Reading& reading);

    /// With the modules of these files, and the database of these bytes or an empty one.
    [[nodiscard]] std::unique_ptr<query::World> make(const Files& files, std::string_view bytes = {}) const;
    /// The same with no cache, for files that are not this folder's.
    [[nodiscard]] WorldLoader apart() const { return {"", standard_, equip_}; }

private:
    FolderCache cache_;
    query::Library standard_;
    std::function<void(query::World&)> equip_;
};

} // namespace rpgdb::exchange
