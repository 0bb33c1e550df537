// UPDATE geo. Where the statement cannot tell cells of one byte apart, SQL works out a new value for each byte, and
// each zone goes through that table. Otherwise it works out each cell. Either way it sees the map as it was.
#include "dbms/catalog/values.hpp"
#include "dbms/query/sql.hpp"
#include "dbms/query/statements.hpp"

#include <fmt/core.h>

#include <numeric>

namespace rpgdb::query {
namespace {

using Remap = std::array<std::uint8_t, 256>;

class Painter {
public:
    Painter(const Call& call, const binder::Update& update)
        : call_(call), update_(update), atlas_(call.world.atlas()) {}

    void run() {
        std::vector<binder::ExprPtr> values;
        std::string select = "SELECT " + SqlWriter::alias(*update_.target) + ".rowid";
        SqlWriter sql;
        for (const binder::Assignment& assignment : update_.assignments) {
            values.push_back(assignment.value);
            select += ", " + sql.expression(*assignment.value);
        }
        auto plan = plan_counts(*update_.target, update_.where, values);
        if (plan && (plan->fields.across() || plan->fields.along())) {
            plan.reset();
        }
        if (plan) {
            plan->fields.add(storage::CellField::terrain);
            plan->fields.add(storage::CellField::marked);
            select += " FROM " + SqlWriter::counts(*plan) + sql.where(plan->conditions);
        } else {
            select += fmt::format(" FROM {} {}{}", update_.target->table->sql_name, SqlWriter::alias(*update_.target),
                                  sql.where(binder::conjuncts(update_.where)));
        }
        if (!call_.explained(select)) {
            storage::Statement rows(call_.world.connection(), select);
            plan ? by_bytes(rows, *plan) : by_cells(rows);
            call_.world.note_change();
        }
    }

private:
    /// The byte with the values of the current row painted on it.
    std::uint8_t painted(const storage::Statement& row, std::size_t zone, std::uint8_t byte) {
        for (int i = 0; i < std::ssize(update_.assignments); ++i) {
            const binder::Assignment& assignment = update_.assignments[i];
            const bool is_terrain = assignment.column == static_cast<std::size_t>(storage::CellField::terrain);
            try {
                if (row.is_null(i + 1)) {
                    throw Error(fmt::format("geo.{} cannot be NULL", is_terrain ? "terrain" : "marked"),
                                "does a CASE lack its ELSE?");
                }
                byte = is_terrain ? (byte & ~storage::slot_bits) | slot(zone, row.bytes(i + 1))
                                  : (byte & ~storage::marked_bit) | mark(row.bytes(i + 1));
            } catch (const Error& error) {
                throw error.at(assignment.value->span);
            }
        }
        return byte;
    }

    std::uint8_t slot(std::size_t zone, std::string_view terrain) {
        if (last_zone_ != zone || last_terrain_ != terrain) {
            const std::string key = catalog::to_key(terrain);
            if (!call_.catalog().has_key("terrains", key)) {
                throw call_.catalog().no_such_key("terrains", key);
            }
            last_slot_ = atlas_.slot_of(zone, key);
            last_zone_ = zone;
            last_terrain_ = terrain;
        }
        return last_slot_;
    }

    static std::uint8_t mark(std::string_view digits) {
        if (digits != "0" && digits != "1") {
            throw Error(fmt::format("geo.marked: {} is not true or false", digits));
        }
        return digits == "1" ? storage::marked_bit : 0;
    }

    void keep(std::size_t zone, const storage::Cells& cells) {
        if (cells != atlas_.cells(zone, storage::Bits::painted)) {
            atlas_.paint(zone) = cells;
        }
    }

    void by_cells(storage::Statement& rows) {
        std::vector<std::unique_ptr<storage::Cells>> drafts(atlas_.zones().size());
        while (rows.step()) {
            const std::size_t zone = rows.integer(0) / storage::zone_size;
            if (!drafts[zone]) {
                drafts[zone] = std::make_unique<storage::Cells>(atlas_.cells(zone, storage::Bits::painted));
            }
            std::uint8_t& byte = (*drafts[zone])[rows.integer(0) % storage::zone_size];
            byte = painted(rows, zone, byte);
        }
        for (std::size_t zone = 0; zone < drafts.size(); ++zone) {
            if (drafts[zone]) {
                keep(zone, *drafts[zone]);
            }
        }
    }

    void by_bytes(storage::Statement& rows, const CountedCells& plan) {
        const auto group_of = [&](std::size_t zone) {
            return plan.fields.has(storage::CellField::zone) ? zone : atlas_.zones()[zone].palette;
        };
        const std::uint8_t mask = plan.fields.mask();
        std::unordered_map<std::size_t, Remap> remaps;
        while (rows.step()) {
            const std::size_t zone = rows.integer(0) / 256 / storage::zone_size;
            const auto [entry, is_new] = remaps.try_emplace(group_of(zone));
            Remap& remap = entry->second;
            if (is_new) {
                std::iota(remap.begin(), remap.end(), 0);
            }
            const auto shown = static_cast<std::uint8_t>(rows.integer(0) % 256);
            const std::uint8_t bits = painted(rows, zone, shown) & storage::painted_bits;
            for (int flags = 0; flags < 256; flags += storage::painted_bits + 1) {
                if (const int byte = flags | (shown & storage::painted_bits); (byte & mask) == shown) {
                    remap[byte] = static_cast<std::uint8_t>(flags | bits);
                }
            }
        }

        std::vector<std::size_t> zones;
        plan.window.find_zones(atlas_, zones);
        for (const std::size_t zone : zones) {
            if (const auto remap = remaps.find(group_of(zone)); remap != remaps.end()) {
                const storage::Rectangle within = plan.window.in(atlas_.zones()[zone]);
                storage::Cells cells = atlas_.cells(zone, plan.fields.needed());
                for (int y = within.y0; y <= within.y1; ++y) {
                    for (int at = y * storage::zone_side + within.x0; at <= y * storage::zone_side + within.x1; ++at) {
                        cells[at] = remap->second[cells[at]];
                    }
                }
                keep(zone, cells);
            }
        }
    }

    const Call& call_;
    const binder::Update& update_;
    storage::Atlas& atlas_;
    std::optional<std::size_t> last_zone_;
    std::string last_terrain_;
    std::uint8_t last_slot_ = 0;
};

} // namespace

void paint(const Call& call, const binder::Update& update) {
    Painter(call, update).run();
}

} // namespace rpgdb::query
