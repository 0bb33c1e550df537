#include "dbms/analysis/reach.hpp"

#include "dbms/catalog/dice.hpp"

#include <algorithm>
#include <utility>

namespace rpgdb::analysis {
namespace {

/// Some ten seconds' worth of actions and rows, and so much more for each cell.
constexpr std::uint64_t most_work = 10'000'000;
constexpr std::uint64_t most_work_a_cell = 200;
/// A place that has been in more cells than this may be anywhere.
constexpr std::size_t most_listed_cells = 64;

} // namespace

Reach::Reach(query::World& world, const std::optional<query::PlayState>& begun)
    : catalog_(&world.catalog()), program_(&world.program()), party_(&catalog_->table("party")),
      items_(&catalog_->table("items")), carried_(items_->column({"carried"})),
      begun_(std::make_shared<const std::optional<query::PlayState>>(begun)),
      survey_(compiler::survey(*program_, compiler::Reach::from_machine_events)) {
    storage::Atlas& atlas = world.atlas();
    atlas.read_all();
    for (std::size_t zone = 0; zone < atlas.zones().size(); ++zone) {
        for (int i = 0; int& next : around_.emplace_back()) {
            const auto spot = atlas.offset({zone, 0, 0}, std::int64_t{i % 3 - 1} * storage::zone_side,
                                           std::int64_t{i / 3 - 1} * storage::zone_side);
            next = spot ? static_cast<int>(spot->zone) : -1;
            ++i;
        }
    }
    squares_ = static_cast<int>(around_.size()) * storage::zone_size;
    for (int square = 0; square < squares_; ++square) {
        const storage::Spot spot = spot_of(square);
        grounds_.push_back(first_ground + static_cast<int>(spot.zone) * grounds_a_zone +
                           atlas.cells(spot.zone)[spot.offset()] % grounds_a_zone);
    }
    for (const catalog::Table* table : catalog_->tables()) {
        for (int row = 1; catalog::position_in(table->columns) && row <= rows_of(*table).count; ++row) {
            each_cell(values(*table, table->columns.size(), row), [&](int square) { grounds_[square] = square; });
        }
    }
    reached_.has.resize(squares_);
    touched_.has.resize(squares_);
    reached_.grounds.resize(around_.size() * grounds_a_zone);
    touched_.grounds = reached_.grounds;
    for (const auto& [spot, bits] : begun ? begun->cells : std::vector<query::PlayState::CellEdit>{}) {
        const catalog::Type terrain = catalog::Type::ref("terrains");
        grounds_[square_of(spot)] = square_of(spot);
        ground(square_of(spot), storage::CellField::terrain).value =
            constant(atlas.palette_of(spot.zone).at(bits & 7U), terrain);
        ground(square_of(spot), storage::CellField::marked).value = Maybe::just(bits >> 3 & 1);
    }
    each_cell(rows_of(*party_).columns.back().rows.at(0).value, [&](int square) {
        enter(reached_, square);
        landings_.push_back(square);
    });

    const auto add_turn = [&](const char* name, std::vector<Maybe> arguments) {
        if (const auto event = program_->events.find(name); event != program_->events.end()) {
            stale_.push_back(find_call({.event = &event->second, .arguments = std::move(arguments), .is_root = true}));
        }
    };
    if (!begun) {
        add_turn("start", {});
    }
    for (int row = 0; const std::string& verb : catalog_->keys("verbs")) {
        if (++row; verb != "save" && verb != "load") {
            add_turn("command", {Maybe::just(row)});
            dropping_ = verb == "drop" ? static_cast<int>(calls_.size()) - 1 : dropping_;
        }
    }
    add_turn("tick", {});
}

storage::Spot Reach::spot_of(int square) {
    return {static_cast<std::size_t>(square / storage::zone_size), square % storage::zone_side,
            square % storage::zone_size / storage::zone_side};
}

int Reach::beside(int square, int dx, int dy) const {
    constexpr int side = storage::zone_side;
    const int x = square % side + dx + side;
    const int y = square % storage::zone_size / side + dy + side;
    const int zone = around_[square / storage::zone_size].at(y / side * 3 + x / side);
    return zone < 0 ? nowhere : zone * storage::zone_size + y % side * side + x % side;
}

Reach::TableRows& Reach::rows_of(const catalog::Table& table) {
    const auto [entry, is_new] = tables_.try_emplace(&table);
    TableRows& loaded = entry->second;
    if (!is_new) {
        return loaded;
    }
    const bool has_begun = *begun_ && (*begun_)->tables.contains(table.name);
    const std::vector<storage::Row> rows = has_begun ? (*begun_)->tables.at(table.name) : catalog_->rows(table);
    loaded.count = static_cast<int>(rows.size());
    loaded.position = catalog::position_in(table.columns);
    for (int row = 0; table.has_named_rows() && row < loaded.count; ++row) {
        loaded.by_key[storage::to_text(rows[row][table.key.front()])] = row + 1;
    }
    loaded.columns.resize(table.columns.size() + 1);
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        loaded.columns[i].is_state = survey_.written.contains({table.name, i});
        for (const storage::Row& row : rows) {
            loaded.columns[i].rows.push_back({constant(row[i], table.columns[i].domain.type)});
        }
    }
    if (loaded.position) {
        const auto& [zone, x, y] = *loaded.position;
        std::vector<Column>& columns = loaded.columns;
        columns.back().is_state = columns[zone].is_state || columns[x].is_state || columns[y].is_state;
        for (int row = 0; row < loaded.count; ++row) {
            columns.back().rows.push_back(
                {cells_of(columns[zone].rows[row].value, columns[x].rows[row].value, columns[y].rows[row].value)});
        }
    }
    return loaded;
}

Reach::Slot& Reach::ground(int square, storage::CellField field) {
    const bool is_terrain = field == storage::CellField::terrain;
    const auto [entry, is_new] = ground_.try_emplace(2 * square + (is_terrain ? 1 : 0));
    if (is_new) {
        storage::Atlas& atlas = catalog_->atlas();
        const bool is_ground = square >= first_ground;
        const std::size_t zone = is_ground ? (square - first_ground) / grounds_a_zone : square / storage::zone_size;
        const int bits = is_ground ? square % grounds_a_zone : atlas.cells(zone)[square % storage::zone_size];
        entry->second.value = is_terrain ? constant(atlas.palette_of(zone).at(bits & 7), catalog::Type::ref("terrains"))
                                         : Maybe::just(bits >> 3 & 1);
    }
    return entry->second;
}

int Reach::some_cell_of(int ground) const {
    const auto zone = grounds_.begin() + std::ptrdiff_t{ground - first_ground} / grounds_a_zone * storage::zone_size;
    return static_cast<int>(std::find(zone, zone + storage::zone_size, ground) - grounds_.begin());
}

Maybe Reach::constant(const storage::Value& value, const catalog::Type& type) {
    using Kind = catalog::Type::Kind;
    if (storage::is_null(value)) {
        return Maybe::only_null();
    }
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
        return Maybe::between(*number, *number);
    }
    if (type.is(Kind::ref)) {
        const auto& keys = rows_of(catalog_->table(type.table)).by_key;
        const auto row = keys.find(storage::to_text(value));
        return row == keys.end() ? Maybe::only_null() : Maybe::just(row->second);
    }
    if (type.is(Kind::cell)) {
        const std::string spelt = storage::to_text(value);
        const auto name = storage::parse_cell(spelt);
        const auto spot = name ? catalog_->atlas().spot(*name) : std::nullopt;
        return spot ? Maybe::just(square_of(*spot)) : Maybe::only_null();
    }
    if (type.is(Kind::dice)) {
        const catalog::Dice dice = catalog::parse_dice(storage::to_text(value));
        return Maybe::between(dice.least(), dice.greatest());
    }
    return any_value({.type = type, .nullable = false});
}

Maybe Reach::any_value(const catalog::Domain& domain) {
    switch (domain.type.kind) {
    case catalog::Type::Kind::boolean: return Maybe::truth(true, true, domain.nullable);
    case catalog::Type::Kind::ref: return {1, rows_of(catalog_->table(domain.type.table)).count, domain.nullable};
    case catalog::Type::Kind::cell: return anywhere();
    default:
        return Maybe::between(domain.range ? domain.range->low : INT32_MIN,
                              domain.range ? domain.range->high : INT32_MAX, domain.nullable);
    }
}

void Reach::note_reader(std::vector<int>& readers) const {
    if (caller_ >= 0 && (readers.empty() || readers.back() != caller_)) {
        readers.push_back(caller_);
    }
}

const Maybe& Reach::read(Slot& slot) {
    note_reader(slot.readers);
    return slot.value;
}

void Reach::wake(std::vector<int>& readers) {
    for (const int reader : readers) {
        if (!std::exchange(calls_[reader].is_stale, true)) {
            stale_.push_back(reader);
        }
    }
    readers.clear();
}

/// A computed number that grows may go on growing by ones, so it takes its whole range on that side at once.
void Reach::grow(Slot& slot, Maybe value, const catalog::Domain& domain, bool is_computed) {
    using Kind = catalog::Type::Kind;
    const Maybe all = any_value(domain);
    const bool is_listed = domain.type.is(Kind::ref) || domain.type.is(Kind::cell);
    value.null = value.null && domain.nullable;
    if (!is_listed && value.has_values()) {
        const bool widens = is_computed && slot.value.has_values();
        value = {widens && value.low < slot.value.low ? all.low : std::clamp(value.low, all.low, all.high),
                 widens && value.high > slot.value.high ? all.high : std::clamp(value.high, all.low, all.high),
                 value.null};
    }
    if (domain.type.is(Kind::cell)) {
        value = slot.value.size() == all.size() ? Maybe{.null = value.null} : as_reached(value);
    }
    const bool is_first_clearing = value.null && !std::exchange(slot.is_ever_cleared, true);
    if (slot.value.add(value, is_listed) || is_first_clearing) {
        if (domain.type.is(Kind::cell) && slot.value.size() > most_listed_cells) {
            slot.value = {all.low, all.high, slot.value.null};
        }
        wake(slot.readers);
    }
}

void Reach::enter(Cells& cells, int square) {
    const bool is_ground = square >= first_ground;
    if (std::exchange(is_ground ? cells.grounds[square - first_ground] : cells.has[square], 1) == 0) {
        if (is_ground) {
            wake(reached_.readers);
            wake(touched_.readers);
        } else {
            cells.cells.push_back(square);
        }
        wake(cells.readers);
        if (cells.zones.value.add(cell_part(Maybe::just(square), storage::CellField::zone), true)) {
            wake(cells.zones.readers);
        }
        enter(touched_, square);
    }
}

void Reach::each_cell(const Maybe& cells, const Visit& visit) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i] >= first_ground) {
            for (int square = some_cell_of(cells[i]), last = square + storage::zone_size;
                 square < std::min(last, squares_); ++square) {
                if (grounds_[square] == cells[i]) {
                    visit(square);
                }
            }
            continue;
        }
        if (cells[i] >= 0) {
            visit(cells[i]);
            continue;
        }
        Cells& from = cells[i] % 2 != 0 ? touched_ : reached_;
        std::vector<char> is_visited(squares_);
        std::vector<std::pair<int, int>> steps;
        for (int way = 0; way < 9; ++way) {
            if ((-cells[i] / 2 >> way & 1) != 0) {
                steps.emplace_back(way % 3 - 1, way / 3 - 1);
            }
        }
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
        for (std::size_t next = 0; next < from.cells.size(); ++next) {
            const int origin = from.cells[next];
            const auto is_inner = [](int at) { return at > 0 && at < storage::zone_side - 1; };
            const bool is_inside =
                is_inner(origin % storage::zone_side) && is_inner(origin / storage::zone_side % storage::zone_side);
            for (const auto& [dx, dy] : steps) {
                const int square = is_inside ? origin + dy * storage::zone_side + dx : beside(origin, dx, dy);
                if (square != nowhere && std::exchange(is_visited[square], 1) == 0) {
                    visit(square);
                }
            }
        }
        note_reader(from.readers);
    }
}

Maybe Reach::try_cells(const Maybe& cells, const std::function<Maybe(int)>& visit) {
    Maybe after;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i] >= 0) {
            merge_places(after, visit(cells[i]));
            continue;
        }
        std::vector<char> was_tried(reached_.grounds.size());
        // A walk floods on from where it ends, so that must count as reached before the next cell is tried.
        each_cell(Maybe::just(cells[i]), [&](int square) {
            const int ground = grounds_[square];
            const bool is_plain = ground >= first_ground;
            if (!is_plain || std::exchange(was_tried[ground - first_ground], 1) == 0) {
                merge_places(after, as_reached(visit(ground), true));
            }
            for (Cells* each : {&reached_, &touched_}) {
                if (is_plain && each->has[square] == 0 && each->grounds[ground - first_ground] != 0) {
                    enter(*each, square);
                }
            }
        });
    }
    return after;
}

Maybe Reach::as_reached(const Maybe& cells, bool all) {
    const int first = all ? 0 : first_ground;
    if (!cells.has_values() || cells.high < first) {
        return cells;
    }
    std::vector<int> kept;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        kept.push_back(cells[i] < first ? cells[i] : reached);
        if (cells[i] >= first) {
            enter(reached_, cells[i]);
        }
    }
    return Maybe::any_of(std::move(kept), cells.null);
}

bool Reach::may_lie_in(int square, const Maybe& cells) {
    if (square >= first_ground) {
        return cells.has_values();
    }
    for (std::size_t i = 0; i < cells.size() && cells[i] < 0; ++i) {
        Cells& from = cells[i] % 2 != 0 ? touched_ : reached_;
        for (int way = 0; way < 9; ++way) {
            const int origin = (-cells[i] / 2 >> way & 1) != 0 ? beside(square, 1 - way % 3, 1 - way / 3) : nowhere;
            if (origin != nowhere && from.has[origin] != 0) {
                return true;
            }
        }
        note_reader(from.readers);
    }
    return cells.has(square) || cells.has(grounds_[square]);
}

int Reach::find_call(Call call) {
    std::string key;
    const auto append = [&](auto value) { key.append(reinterpret_cast<const char*>(&value), sizeof value); };
    append(reinterpret_cast<std::uintptr_t>(call.event) + reinterpret_cast<std::uintptr_t>(call.procedure) +
           (call.is_root ? 1 : 0));
    append(call.place);
    for (const Maybe& argument : call.arguments) {
        append(std::array{argument.low, argument.high,
                          (argument.list ? 2 * static_cast<int>(argument.size()) : 0) + (argument.null ? 1 : 0)});
        for (std::size_t i = 0; argument.list && i < argument.size(); ++i) {
            append(argument[i]);
        }
    }
    const auto [entry, is_new] = call_numbers_.try_emplace(std::move(key), static_cast<int>(calls_.size()));
    if (is_new) {
        calls_.push_back(std::move(call));
    }
    return entry->second;
}

void Reach::run(int call) {
    Call& called = calls_[call];
    called.is_stale = false;
    const auto outer = std::tuple(std::exchange(caller_, call), std::exchange(place_, called.place));
    std::vector<const Slot*> surely_set = std::exchange(surely_set_, {});
    const Maybe exits = run_routine(called);
    surely_set_ = std::move(surely_set);
    std::tie(caller_, place_) = outer;
    if (called.exits.value.add(exits, true)) {
        wake(called.exits.readers);
    }
    if (called.is_root) {
        static_cast<void>(as_reached(exits, true));
    }
}

void Reach::spend() {
    if (++work_ % 65536 == 0) {
        storage::heed_interrupt();
        if (work_ > most_work + most_work_a_cell * squares_) {
            throw TooHard();
        }
    }
}

void Reach::settle() {
    for (work_ = 0; !stale_.empty(); stale_.pop_front()) {
        if (calls_[stale_.front()].is_stale && (granted_.empty() || stale_.front() != dropping_)) {
            run(stale_.front());
        }
    }
}

void Reach::grant(int item) {
    granted_.insert(item);
    wake(slot(*items_, carried_, item).readers);
}

bool Reach::never_holds(const binder::Expr& term) const {
    const auto found = has_held_.find(&term);
    return found != has_held_.end() && !found->second;
}

bool Reach::may_pass(const storage::Spot& spot) {
    const auto found = program_->functions.find("passable");
    if (found == program_->functions.end() || found->second->parameters.size() != 1 ||
        !found->second->parameters[0]->domain.type.is(catalog::Type::Kind::cell)) {
        return true;
    }
    bound_ = {{found->second->parameters[0].get(), Maybe::just(square_of(spot))}};
    return evaluate(*found->second->body).may_be_true();
}

bool Reach::may_be(const catalog::Table& table, std::size_t column, const storage::Value& value) {
    return values(table, column, 1).meets(constant(value, table.columns[column].domain.type));
}

std::optional<storage::Spot> Reach::fixed_cell(const catalog::Table& table, int row) {
    const Maybe cells = values(table, table.columns.size(), row);
    return cells.is_one() && cells.low >= 0 ? std::optional(spot_of(cells.low)) : std::nullopt;
}

std::vector<storage::Spot> Reach::landings() const {
    std::vector<storage::Spot> all(landings_.size());
    std::transform(landings_.begin(), landings_.end(), all.begin(), spot_of);
    return all;
}

} // namespace rpgdb::analysis
