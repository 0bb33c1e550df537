#include "dbms/query/geo.hpp"
#include "dbms/query/window.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <tuple>

namespace rpgdb::query {
namespace {

constexpr int count_column = storage::cell_field_names.size();
constexpr int fields_column = count_column + 1;
constexpr int window_column = count_column + 2;

/// Zones that look alike through the fields are counted together, a batch at a time.
class CountScan : public storage::Scan {
public:
    explicit CountScan(storage::Atlas& atlas) : atlas_(atlas) {}

    bool start(std::string_view /*plan*/, storage::Arguments arguments) override {
        fields_ = {static_cast<std::uint32_t>(arguments[0].integer())};
        mask_ = fields_.mask();
        window_ = Window::from_text(arguments[1].bytes());
        zones_.clear();
        if (arguments.size() == 2) {
            window_.find_zones(atlas_, zones_);
        } else if (const auto zone = atlas_.find(arguments[2].bytes())) {
            zones_.push_back(*zone);
        }
        if (mask_ != 0 && zones_.size() * 2 > atlas_.zones().size()) {
            atlas_.read_all();
        }
        const auto by_batch = [&](std::size_t a, std::size_t b) { return batch_of(a) < batch_of(b); };
        if (!std::is_sorted(zones_.begin(), zones_.end(), by_batch)) {
            std::stable_sort(zones_.begin(), zones_.end(), by_batch);
        }
        for (const std::uint32_t group : groups_) {
            counts_[group] = 0;
        }
        groups_.clear();
        counts_.resize(std::size_t{256} * (fields_.along()    ? storage::zone_size
                                           : fields_.across() ? storage::zone_side
                                                              : 1));
        next_zone_ = place_ = 0;
        return count_batch();
    }

    bool next() override { return ++place_ < groups_.size() || count_batch(); }

    void column(int index, storage::Answer answer) override {
        const std::uint32_t group = groups_[place_];
        if (index == count_column) {
            answer.integer(counts_[group]);
        } else if (index < count_column) {
            answer_cell_field(answer, static_cast<storage::CellField>(index), atlas_.zones()[first_zone_],
                              atlas_.palette_of(first_zone_), static_cast<int>(group >> 8U), group & 0xFFU);
        }
    }

    [[nodiscard]] std::int64_t row_id() const override {
        return static_cast<std::int64_t>(first_zone_) * storage::zone_size * 256 + groups_[place_];
    }

private:
    [[nodiscard]] std::tuple<std::size_t, bool, int, int> batch_of(std::size_t index) const {
        const storage::Zone& zone = atlas_.zones()[index];
        const bool by_gx = fields_.has(storage::CellField::wx) && zone.place;
        const bool by_gy = fields_.has(storage::CellField::wy) && zone.place;
        return {fields_.has(storage::CellField::zone) ? index : zone.palette, by_gx || by_gy,
                by_gx ? zone.place->gx : 0, by_gy ? zone.place->gy : 0};
    }

    void add(int offset, std::uint8_t byte, int count) {
        const std::uint32_t group = static_cast<std::uint32_t>(offset) << 8U | (byte & mask_);
        if (counts_[group] == 0) {
            groups_.push_back(group);
        }
        counts_[group] += count;
    }

    void count_zone(std::size_t zone) {
        const storage::Rectangle within = window_.in(atlas_.zones()[zone]);
        if (within.area() == 0) {
            return;
        }
        if (fields_.across() || fields_.along()) {
            const storage::Cells& cells = atlas_.cells(zone, fields_.needed());
            const int x_weight = fields_.across() ? 1 : 0;
            const int y_weight = fields_.along() ? storage::zone_side : 0;
            for (int y = within.y0; y <= within.y1; ++y) {
                for (int x = within.x0; x <= within.x1; ++x) {
                    add(y * y_weight + x * x_weight, cells[y * storage::zone_side + x], 1);
                }
            }
        } else if (mask_ == 0) {
            add(0, 0, within.area());
        } else {
            const bool whole = within.area() == storage::zone_size;
            if (!whole) {
                tally(atlas_.cells(zone, fields_.needed()), within, part_);
            }
            for (const storage::Tally& each : whole ? atlas_.tallies(zone, fields_.needed()) : part_) {
                add(0, each.byte, each.count);
            }
        }
    }

    bool count_batch() {
        for (const std::uint32_t group : groups_) {
            counts_[group] = 0;
        }
        groups_.clear();
        while (groups_.empty() && next_zone_ < zones_.size()) {
            first_zone_ = zones_[next_zone_];
            const auto batch = batch_of(first_zone_);
            while (next_zone_ < zones_.size() && batch_of(zones_[next_zone_]) == batch) {
                count_zone(zones_[next_zone_++]);
            }
        }
        if (fields_.has(storage::CellField::zone) && fields_.has(storage::CellField::terrain) && !groups_.empty()) {
            const storage::Palette& palette = atlas_.palette_of(first_zone_);
            std::sort(groups_.begin(), groups_.end(), [&](std::uint32_t a, std::uint32_t b) {
                return palette[a & storage::slot_bits] < palette[b & storage::slot_bits];
            });
        }
        place_ = 0;
        return !groups_.empty();
    }

    storage::Atlas& atlas_;
    Fields fields_;
    std::uint8_t mask_ = 0;
    Window window_;
    std::vector<std::size_t> zones_;
    std::size_t next_zone_ = 0;

    std::size_t first_zone_ = 0;
    /// A group is an offset * 256 + a byte, with 0 for whatever the fields do not show.
    std::vector<std::uint32_t> groups_;
    std::vector<std::int32_t> counts_;
    std::size_t place_ = 0;
    std::vector<storage::Tally> part_;
};

class CountTable : public storage::VirtualTable {
public:
    explicit CountTable(storage::Atlas& atlas) : atlas_(atlas) {}

    [[nodiscard]] std::string columns() const override {
        return cell_columns() + ", n INTEGER, fields HIDDEN, bounds HIDDEN";
    }
    [[nodiscard]] std::unique_ptr<storage::Scan> open() override { return std::make_unique<CountScan>(atlas_); }

    [[nodiscard]] std::optional<std::string> plan(sqlite3_index_info& info) override {
        constexpr std::array argument_columns{fields_column, window_column, static_cast<int>(storage::CellField::zone)};
        int arguments = 0;
        for (const int column : argument_columns) {
            const auto* begin = info.aConstraint;
            const auto* found = std::find_if(begin, begin + info.nConstraint, [&](const auto& each) {
                return each.iColumn == column && each.usable != 0 && each.op == SQLITE_INDEX_CONSTRAINT_EQ;
            });
            if (found == begin + info.nConstraint) {
                break;
            }
            info.aConstraintUsage[found - begin] = {++arguments, 1};
        }
        if (arguments < 2) {
            return std::nullopt;
        }
        // Dear to start and short, so that a join counts the whole map once, in its outer loop.
        info.estimatedCost = arguments == 3 ? 10 : 1e6;
        info.estimatedRows = arguments == 3 ? 8 : 100;

        constexpr std::array order{storage::CellField::zone, storage::CellField::terrain};
        info.orderByConsumed = static_cast<int>(
            info.nOrderBy <= std::ssize(order) &&
            std::equal(info.aOrderBy, info.aOrderBy + info.nOrderBy, order.begin(), [](const auto& term, auto field) {
                return term.iColumn == static_cast<int>(field) && term.desc == 0;
            }));
        return "";
    }

private:
    storage::Atlas& atlas_;
};

} // namespace

std::unique_ptr<storage::VirtualTable> geo_counts_table(storage::Atlas& atlas) {
    return std::make_unique<CountTable>(atlas);
}

} // namespace rpgdb::query
