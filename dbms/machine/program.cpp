#include "dbms/machine/program.hpp"

#include "dbms/image/disassembler.hpp"

#include <algorithm>

namespace rpgdb::machine {

using image::Op;

Program::Program(image::Image image) : image_(std::move(image)) {
    std::vector<image::Decoded> code;
    for (const image::Routine& routine : image_.routines) {
        for (const image::Decoded& instruction : image::decode(image_, routine)) {
            indices_[instruction.address] = static_cast<int>(code.size());
            code.push_back(instruction);
        }
    }
    for (auto& [address, op, operands] : code) {
        if (info(op).operands.ends_with('j') || op == Op::call || op == Op::draw_frame) {
            int& target = operands.at(info(op).operands.size() - 1);
            target = step_at(static_cast<image::FarAddress>(target));
        }
        steps_.push_back({op, operands[0], operands[1], operands[2]});
    }
    // Where a routine that the host has called returns to.
    steps_.push_back({Op::finish});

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
