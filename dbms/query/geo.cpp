#include "dbms/query/geo.hpp"

#include "dbms/query/window.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <utility>

namespace rpgdb::query {
namespace {

using storage::CellField;

/// The hidden column, after those of CellField.
constexpr int cell_column = storage::cell_field_names.size();

std::optional<ast::BinaryOp> comparison_of(int constraint) {
    switch (constraint) {
    case SQLITE_INDEX_CONSTRAINT_EQ: return ast::BinaryOp::equal;
    case SQLITE_INDEX_CONSTRAINT_LT: return ast::BinaryOp::less;
    case SQLITE_INDEX_CONSTRAINT_LE: return ast::BinaryOp::less_equal;
    case SQLITE_INDEX_CONSTRAINT_GT: return ast::BinaryOp::greater;
    case SQLITE_INDEX_CONSTRAINT_GE: return ast::BinaryOp::greater_equal;
    default: return std::nullopt;
    }
}

/// The plan is a letter for the Bits, then two for each argument: its column and its comparison, counted from 'a'.
class CellScan : public storage::Scan {
public:
    explicit CellScan(storage::Atlas& atlas) : atlas_(atlas) {}

    bool start(std::string_view plan, storage::Arguments arguments) override {
        bits_ = storage::Bits{plan.front() == 'b'};
        window_ = {};
        only_zone_.reset();
        terrain_.reset();
        flags_tested_ = flags_wanted_ = 0;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (!restrict(plan[2 * i + 1] - 'a', static_cast<ast::BinaryOp>(plan[2 * i + 2] - 'a'), arguments[i])) {
                return false;
            }
        }
        if (only_zone_) {
            zones_.assign(1, *only_zone_);
        } else if (window_.find_zones(atlas_, zones_); zones_.size() * 2 > atlas_.zones().size()) {
            atlas_.read_all();
        }
        next_zone_ = 0;
        return enter_zone() && (is_wanted() || next());
    }

    bool next() override {
        do {
            if (++x_ > within_.x1) {
                x_ = within_.x0;
                if (++y_ > within_.y1 && !enter_zone()) {
                    return false;
                }
            }
        } while (!is_wanted());
        return true;
    }

    void column(int index, storage::Answer answer) override {
        if (index == cell_column) {
            answer.value(to_text(storage::CellName{zone_->id, x_, y_}));
        } else {
            answer_cell_field(answer, static_cast<CellField>(index), *zone_, *palette_, offset(), (*cells_)[offset()]);
        }
    }

    [[nodiscard]] std::int64_t row_id() const override {
        return static_cast<std::int64_t>(zones_[next_zone_ - 1]) * storage::zone_size + offset();
    }

private:
    [[nodiscard]] int offset() const { return y_ * storage::zone_side + x_; }

    [[nodiscard]] bool is_wanted() const {
        const std::uint8_t byte = (*cells_)[offset()];
        return (byte & flags_tested_) == flags_wanted_ && (slots_ >> (byte & storage::slot_bits) & 1U) != 0;
    }

    bool restrict_zone(std::string_view name) {
        const auto zone = atlas_.find(name);
        return zone && std::exchange(only_zone_, zone).value_or(*zone) == *zone;
    }

    /// False if no cell can pass.
    bool restrict(int column, ast::BinaryOp op, storage::Argument value) {
        const auto field = static_cast<CellField>(column);
        if (value.is_null()) {
            return false;
        }
        if (is_coordinate(field)) {
            window_.narrow(field, op, value.real());
            return true;
        }
        if (field == CellField::zone) {
            return restrict_zone(value.bytes());
        }
        if (field == CellField::terrain) {
            const bool agrees = !terrain_ || *terrain_ == value.bytes();
            terrain_ = value.bytes();
            return agrees;
        }
        if (column == cell_column) {
            const auto cell = storage::parse_cell(value.bytes());
            return cell && restrict_cell(*cell);
        }
        const std::uint8_t bit = storage::flag_bit(field);
        const std::uint8_t wanted = value.real() == 1 ? bit : 0;
        const bool agrees = (flags_tested_ & bit) == 0 || (flags_wanted_ & bit) == wanted;
        flags_tested_ |= bit;
        flags_wanted_ |= wanted;
        return agrees && (value.real() == 0 || value.real() == 1);
    }

    bool restrict_cell(const storage::CellName& cell) {
        window_.narrow(CellField::x, ast::BinaryOp::equal, cell.x);
        window_.narrow(CellField::y, ast::BinaryOp::equal, cell.y);
        return restrict_zone(cell.zone);
    }

    bool enter_zone() {
        while (next_zone_ < zones_.size()) {
            const std::size_t index = zones_[next_zone_++];
            zone_ = &atlas_.zones()[index];
            palette_ = &atlas_.palettes()[zone_->palette];
            within_ = window_.in(*zone_);
            slots_ = terrain_ ? 0 : 0xFFU;
            for (std::size_t slot = 0; terrain_ && slot < palette_->size(); ++slot) {
                slots_ |= (*palette_)[slot] == *terrain_ ? 1U << slot : 0;
            }
            if (within_.area() > 0 && slots_ != 0) {
                cells_ = &atlas_.cells(index, bits_);
                x_ = within_.x0;
                y_ = within_.y0;
                return true;
            }
        }
        return false;
    }

    storage::Atlas& atlas_;
    storage::Bits bits_{};
    Window window_;
    std::optional<std::size_t> only_zone_;
    std::optional<std::string> terrain_;
    std::uint8_t flags_tested_ = 0;
    std::uint8_t flags_wanted_ = 0;

    std::vector<std::size_t> zones_;
    std::size_t next_zone_ = 0;
    const storage::Zone* zone_ = nullptr;
    const storage::Palette* palette_ = nullptr;
    const storage::Cells* cells_ = nullptr;
    storage::Rectangle within_;
    /// A bit for each slot of the palette that passes.
    unsigned slots_ = 0;
    int x_ = 0;
    int y_ = 0;
};

class CellTable : public storage::VirtualTable {
public:
    explicit CellTable(storage::Atlas& atlas) : atlas_(atlas) {}

    [[nodiscard]] std::string columns() const override { return cell_columns() + ", cell TEXT HIDDEN"; }
    [[nodiscard]] std::unique_ptr<storage::Scan> open() override { return std::make_unique<CellScan>(atlas_); }

    [[nodiscard]] std::optional<std::string> plan(sqlite3_index_info& info) override {
        std::string plan(1,
                         Fields{static_cast<std::uint32_t>(info.colUsed)}.needed() == storage::Bits::all ? 'b' : 'a');
        Fields equal;
        double share = 1;
        for (int i = 0; i < info.nConstraint; ++i) {
            const auto& constraint = info.aConstraint[i];
            const auto field = static_cast<CellField>(constraint.iColumn);
            const auto op = comparison_of(constraint.op);
            if (constraint.usable == 0 || constraint.iColumn < 0 || !op || field == CellField::byte ||
                (op != ast::BinaryOp::equal && !is_coordinate(field))) {
                continue;
            }
            // SQLite would scan once for each value of an IN, and sort the rows afterwards.
            const bool locates = is_coordinate(field) || field == CellField::zone || constraint.iColumn == cell_column;
            if (!locates && sqlite3_vtab_in(&info, i, -1) != 0) {
                continue;
            }
            plan += {static_cast<char>('a' + constraint.iColumn), static_cast<char>('a' + static_cast<int>(*op))};
            info.aConstraintUsage[i] = {static_cast<int>(plan.size() / 2), 1};
            if (op == ast::BinaryOp::equal) {
                equal.add(field);
            }
            share /= !locates ? 1.1 : op == ast::BinaryOp::equal ? 1 : 4;
        }

        const bool one_cell = equal.has(static_cast<CellField>(cell_column));
        const bool one_zone =
            one_cell || equal.has(CellField::zone) || (equal.has(CellField::wx) && equal.has(CellField::wy));
        const double rows = (one_zone ? 1.0 : static_cast<double>(atlas_.zones().size())) *
                            (one_cell || equal.across() ? 1 : storage::zone_side) *
                            (one_cell || equal.along() ? 1 : storage::zone_side) * share;
        info.estimatedCost = rows + 1;
        info.estimatedRows = static_cast<sqlite3_int64>(rows) + 1;

        constexpr std::array order{CellField::zone, CellField::y, CellField::x};
        info.orderByConsumed =
            static_cast<int>(info.nOrderBy <= std::ssize(order) &&
                             std::equal(info.aOrderBy, info.aOrderBy + info.nOrderBy, order.begin(),
                                        [](const auto& term, CellField field) {
                                            return term.iColumn == static_cast<int>(field) && term.desc == 0;
                                        }));
        return plan;
    }

private:
    storage::Atlas& atlas_;
};

} // namespace

std::uint8_t Fields::mask() const {
    unsigned shown = has(CellField::byte) ? 0xFFU : has(CellField::terrain) ? storage::slot_bits : 0;
    for (const auto flag :
         {CellField::marked, CellField::enemy, CellField::landmark, CellField::item, CellField::event}) {
        shown |= has(flag) ? storage::flag_bit(flag) : 0;
    }
    return static_cast<std::uint8_t>(shown);
}

std::string cell_columns() {
    std::string columns;
    for (const std::string_view name : storage::cell_field_names) {
        columns += (columns.empty() ? "" : ", ") + std::string(name) +
                   (name == "zone" || name == "terrain" ? " TEXT" : " INTEGER");
    }
    return columns;
}

void answer_cell_field(storage::Answer answer, CellField field, const storage::Zone& zone,
                       const storage::Palette& palette, int offset, std::uint8_t byte) {
    switch (field) {
    case CellField::zone: answer.lasting_text(zone.id); break;
    case CellField::terrain: answer.lasting_text(palette[byte & storage::slot_bits]); break;
    default:
        if (const auto number = storage::number_field(field, zone, offset, byte)) {
            answer.integer(*number);
        }
    }
}

std::unique_ptr<storage::VirtualTable> geo_table(storage::Atlas& atlas) {
    return std::make_unique<CellTable>(atlas);
}

} // namespace rpgdb::query
