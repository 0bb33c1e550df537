#include "dbms/exchange/world_loader.hpp"

#include <algorithm>

namespace rpgdb::exchange {

std::unique_ptr<query::World> WorldLoader::make(const Files& files, std::string_view bytes) const {
    query::Library library = standard_;
    library.find = [own = Files(files.lower_bound("modules/"), files.lower_bound("modules0")),
                    standard = standard_.find](const std::string& name) {
        const auto copy = own.find(catalog::module_file(name));
        return copy == own.end() ? standard(name) : query::Module{copy->second};
    };
    auto world = bytes.empty() ? std::make_unique<query::World>(std::move(library))
                               : std::make_unique<query::World>(std::move(library), bytes);
    equip_(*world);
    return world;
}

std::unique_ptr<query::World> WorldLoader::load(const Files& files, Reading& reading) const {
    const auto changed = cache_.changes_in(files);
    const auto is_fundamental = [](const std::string& path) {
        return path == catalog::world_file || path.starts_with("modules/");
    };
    try {
        if (changed && changed->empty()) {
            reading.filed = cache_.filed();
            return make(files, cache_.whole());
        }
        if (changed && std::none_of(changed->begin(), changed->end(), is_fundamental)) {
            const bool has_statements = !cache_.filed().empty();
            auto world = make(files, has_statements ? cache_.filed() : cache_.whole());
            world->begin(query::Access::write);
            if (reread_world(*world, files, {*changed, has_statements}, reading)) {
                world->commit();
                return world;
            }
        }
    } catch (const storage::Interrupted&) {
        throw;
    } catch (const Error&) { // A whole reading tells all the faults, each in its place.
        reading = {};
    }
    auto world = make(files);
    world->begin(query::Access::write);
    read_world(*world, files, reading);
    world->commit();
    return world;
}

void WorldLoader::keep(const Files& files, query::World& world, const Reading& reading) {
    if (const auto changed = cache_.changes_in(files); !changed || !changed->empty()) {
        cache_.keep(files, reading.filed, world.connection().serialize());
    }
}

} // namespace rpgdb::exchange
