// What the world's own `passable` and `step_cost` say of each cell, found by running their bytecode.
//
// Most worlds' functions read only a cell's byte, so one run answers for all the cells with that byte and palette.
// The bound functions show whether that is so.
#pragma once

#include "dbms/machine/machine.hpp"
#include "dbms/query/world.hpp"

#include <span>

namespace rpgdb::analysis {

/// Whether the party can climb.
enum class Climber : std::uint8_t { as_it_is, no, yes };

/// 0 for a cell that cannot be entered; otherwise 1 + an index of Ground::costs().
using Going = std::uint16_t;
inline constexpr Going max_going = 0x1FFF;

/// It is good until the world changes. Throws Error if the world has no such functions, or if one faults.
class Ground {
public:
    Ground(query::World& world, Climber climber);

    [[nodiscard]] storage::Atlas& atlas() const { return atlas_; }
    /// The different costs of a step that have been met so far.
    [[nodiscard]] const std::vector<int>& costs() const { return costs_; }

    void survey(std::size_t zone, std::span<Going, storage::zone_size> goings);
    /// As if the cell could be entered.
    [[nodiscard]] Going going_out_of(const storage::Spot& spot);

private:
    /// What the functions read besides the byte and the palette.
    enum class Reading : std::uint8_t { nothing, zone, place };
    using ByByte = std::array<Going, 256>;

    void study(const binder::Function& function, const binder::Variable& place);
    bool names_odd_cells(const binder::Expr& expr);
    [[nodiscard]] int ask(const image::Function& function, const storage::Spot& spot);
    [[nodiscard]] Going going_at(const storage::Spot& spot);

    const catalog::Catalog& catalog_;
    storage::Atlas& atlas_;
    image::Function passable_;
    image::Function step_cost_;
    std::optional<machine::Program> program_;
    std::optional<machine::Machine> machine_;

    Reading reading_ = Reading::nothing;
    /// By zone, the offsets of cells that the functions may single out: those where a row of some table lies.
    std::unordered_map<std::size_t, std::vector<int>> odd_cells_;
    /// By palette, or by zone.
    std::unordered_map<std::size_t, ByByte> known_;
    std::vector<int> costs_;
};

} // namespace rpgdb::analysis
