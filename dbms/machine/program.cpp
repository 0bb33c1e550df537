#include "dbms/machine/program.hpp"

#include <algorithm>

namespace rpgdb::machine {

Program::Program(image::Image image, Audience most) : image_(std::move(image)), code_(translate(image_, most)) {
    for (const image::Zone& zone : image_.zones) {
        auto& placed = by_cell_.emplace_back();
        for (const image::Placement& placement : zone.encounters) {
            placed.emplace_back(placement.y * 256 + placement.x, placement.encounter);
        }
        std::ranges::sort(placed);
    }
}

image::Row Program::next_in_cell(image::Row zone, int place, image::Row after) const {
    if (zone == 0) {
        return 0;
    }
    const auto& placed = by_cell_.at(zone - 1);
    const auto next = std::ranges::upper_bound(placed, std::pair{place, after});
    return next != placed.end() && next->first == place ? next->second : 0;
}

image::Row Program::next_in_zone(image::Row zone, image::Row after) const {
    if (zone == 0) {
        return 0;
    }
    const auto& placed = image_.zones.at(zone - 1).encounters;
    const auto next = std::ranges::upper_bound(placed, after, {}, &image::Placement::encounter);
    return next == placed.end() ? 0 : next->encounter;
}

} // namespace rpgdb::machine
