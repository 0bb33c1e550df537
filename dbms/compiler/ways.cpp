// toward(): the next step of a shortest way. The machine searches; this says which cells it may cross.
#include "dbms/compiler/cells.hpp"
#include "dbms/compiler/lower.hpp"
#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

namespace rpgdb::compiler {

using image::Op;

namespace {

/// For each zone, a bit for each slot of its palette that can be walked on.
Words open_slots(Content& content) {
    storage::Atlas& atlas = content.catalog().atlas();
    const catalog::Table& terrains = content.table("terrains");
    Words masks{0};
    for (std::size_t zone = 0; zone < atlas.zones().size(); ++zone) {
        int& mask = masks.emplace_back(255);
        for (const char* name : {"blocked", "needs_climber"}) {
            const std::size_t column = terrains.column({name});
            if (content.is_written(terrains, column)) {
                throw Error(fmt::format("a rule changes terrains.{}, which toward() needs to be fixed", name),
                            "change the terrain of the cells instead");
            }
            for (int slot = 0; slot < storage::palette_size; ++slot) {
                const int terrain = content.row_named(terrains, atlas.palette_of(zone).at(slot));
                mask &= ~(content.encode_field(terrains, terrain, column)[0] << slot);
            }
        }
    }
    return masks;
}

} // namespace

TermPtr lower_toward(Scope& scope, const binder::Expr& expr) {
    scope.note_effect(expr.span); // The Z80 searches in the memory of the view.
    Content& content = scope.content;
    const auto mask = [&](const TermPtr& zone, bool marks_block) {
        return read(content.derived("zones", marks_block ? "open unmarked cells" : "open cells",
                                    [&] {
                                        Words masks = open_slots(content);
                                        for (int& word : masks) {
                                            word = static_cast<std::int16_t>(marks_block ? word : word * 257);
                                        }
                                        return masks;
                                    }),
                    zone);
    };
    const auto along = [&](const char* name, const Words& steps, const TermPtr& way) {
        return read(content.derived("ways", name, [&] { return steps; }), way);
    };
    return scope.with(lower_as(scope, *expr.operands[0], expr.type), [&](const TermPtr& from) {
        const TermPtr goal = lower_as(scope, *expr.operands[1], expr.type);
        const TermPtr marks_block = expr.operands.size() > 2 ? lower_condition(scope, *expr.operands[2]) : constant(0);
        const TermPtr zone = first_word(from);
        const TermPtr open = choice(marks_block, mask(zone, true), mask(zone, false));
        return scope.with(operation({Op::toward}, {from, goal, open}, {{0, 4}}), [&](const TermPtr& way) {
            const TermPtr next = operation(
                {Op::cell_offset}, {from, along("dx", {0, 0, 1, 0, -1}, way), along("dy", {0, 1, 0, -1, 0}, way)},
                content.ranges_of({expr.type}));
            return choice(way, next, null_of(expr.type));
        });
    });
}

} // namespace rpgdb::compiler
