#include "dbms/analysis/reach.hpp"
#include "dbms/binder/dependence.hpp"
#include "grammar/overloaded.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rpgdb::analysis {
namespace {

using ast::BinaryOp;
using TypeKind = catalog::Type::Kind;

constexpr std::size_t most_cells_apart = 64;

bool is_exact(const catalog::Type& type) {
    return type.is(TypeKind::ref) || type.is(TypeKind::cell);
}

Maybe negation(const Maybe& truth) {
    return Maybe::truth(truth.may_be_true(), truth.has(0), truth.null);
}

Maybe conjunction(const Maybe& a, const Maybe& b) {
    const bool may_be_null = (a.null && (b.null || b.may_be_true())) || (b.null && a.may_be_true());
    return Maybe::truth(a.has(0) || b.has(0), a.may_be_true() && b.may_be_true(), may_be_null);
}

Maybe arithmetic(BinaryOp op, const Maybe& a, const Maybe& b) {
    const bool null = a.null || b.null;
    if (!a.has_values() || !b.has_values()) {
        return {.null = null};
    }
    if (op == BinaryOp::add || op == BinaryOp::subtract) {
        return op == BinaryOp::add ? Maybe::between(a.low + b.low, a.high + b.high, null)
                                   : Maybe::between(a.low - b.high, a.high - b.low, null);
    }
    if (op == BinaryOp::multiply || (op == BinaryOp::divide && !b.has(0))) {
        const auto end = [&](int x, int y) { return op == BinaryOp::multiply ? x * y : x / y; };
        const auto [low, high] =
            std::minmax({end(a.low, b.low), end(a.low, b.high), end(a.high, b.low), end(a.high, b.high)});
        return Maybe::between(low, high, null);
    }
    if (op == BinaryOp::remainder && a.is_one() && b.is_one() && b.low != 0) {
        return {a.low % b.low, a.low % b.low, null};
    }
    return Maybe::between(INT32_MIN, INT32_MAX, null);
}

} // namespace

Maybe Reach::test(const binder::ExprPtr& condition) {
    if (!condition) {
        return Maybe::just(1);
    }
    if (const auto* op = condition->as<BinaryOp>(); op != nullptr && *op == BinaryOp::logical_and) {
        const Maybe first = test(condition->operands[0]);
        return first.may_be_true() ? conjunction(first, test(condition->operands[1])) : Maybe::just(0);
    }
    Maybe holds = evaluate(*condition);
    bool& has_held = has_held_[condition.get()];
    has_held = has_held || holds.may_be_true();
    return holds;
}

/// What is granted opens doors, but is not counted when a count is worked out: so values() shows what rules give.
Maybe Reach::stored_value(const binder::Expr& expr) {
    const bool outer = std::exchange(is_storing_, expr.type.is(TypeKind::integer));
    Maybe value = evaluate(expr);
    is_storing_ = outer;
    return value;
}

Maybe Reach::rows_named(const binder::Expr& field) {
    if (const auto* column = field.as<binder::ColumnOf>()) {
        return std::find_if(bound_.rbegin(), bound_.rend(),
                            [&](const auto& each) { return each.first == column->source; })
            ->second;
    }
    const catalog::Table& table = *field.as<binder::Field>()->table;
    if (field.operands.empty()) {
        return rows_of(table).count > 0 ? Maybe::just(1) : Maybe::only_null();
    }
    if (table.has_named_rows()) {
        return evaluate(*field.operands.front());
    }
    std::vector<Maybe> key;
    for (const binder::ExprPtr& operand : field.operands) {
        key.push_back(evaluate(*operand));
    }
    std::vector<int> rows;
    for (int row = 1; row <= rows_of(table).count; ++row) {
        spend();
        std::size_t part = 0;
        while (part < key.size() && key[part].meets(slot(table, table.key[part], row).value)) {
            ++part;
        }
        if (part == key.size()) {
            rows.push_back(row);
        }
    }
    const bool is_certain =
        !rows.empty() && std::all_of(key.begin(), key.end(), [](const Maybe& part) { return part.is_certain(); });
    return Maybe::any_of(std::move(rows), !is_certain);
}

Maybe Reach::column_value(const catalog::Table& table, std::size_t column, const Maybe& rows) {
    TableRows& loaded = rows_of(table);
    const bool is_cell = column == table.columns.size();
    if (&table == party_) {
        const catalog::Position& at = *loaded.position;
        if (is_cell || column == at.zone || column == at.x || column == at.y) {
            using enum storage::CellField;
            return is_cell ? Maybe::just(place_)
                           : cell_part(Maybe::just(place_), column == at.zone ? zone
                                                            : column == at.x  ? x
                                                                              : y);
        }
    }
    Column& values = loaded.columns[column];
    Maybe all{.null = rows.null};
    for (std::size_t i = 0; i < rows.size(); ++i) {
        Slot& one = values.rows[rows[i] - 1];
        all.add(&one == pinned_.first ? Maybe::just(pinned_.second)
                : values.is_state     ? read(one)
                                      : one.value,
                is_cell || is_exact(table.columns[column].domain.type));
        if (is_cell && !one.is_ever_cleared && std::count(surely_set_.begin(), surely_set_.end(), &one) > 0) {
            all.null = rows.null;
        }
        if (&table == items_ && column == carried_ && !is_storing_ && granted_.contains(rows[i])) {
            all.add({0, UINT8_MAX}, false);
        }
    }
    return all;
}

std::pair<const catalog::Table*, Maybe> Reach::owner_of_cell(const binder::Expr& cell) {
    const binder::Expr& first = *cell.operands[0];
    const auto* field = first.as<binder::Field>();
    const auto* column = first.as<binder::ColumnOf>();
    const catalog::Table* table = field != nullptr ? field->table : column != nullptr ? column->source->table : nullptr;
    const auto& at = table != nullptr ? rows_of(*table).position : std::nullopt;
    const auto is_part = [&](const binder::Expr& part, std::size_t which) {
        return (field != nullptr
                    ? part.as<binder::Field>() != nullptr && *part.as<binder::Field>() == binder::Field{table, which}
                    : part.as<binder::ColumnOf>() != nullptr &&
                          *part.as<binder::ColumnOf>() == binder::ColumnOf{column->source, which}) &&
               std::equal(part.operands.begin(), part.operands.end(), first.operands.begin(), first.operands.end(),
                          [](const auto& a, const auto& b) { return a == b || binder::same(*a, *b); });
    };
    if (at && is_part(first, at->zone) && is_part(*cell.operands[1], at->x) && is_part(*cell.operands[2], at->y)) {
        return {table, rows_named(first)};
    }
    return {};
}

Maybe Reach::cells_of(const Maybe& zones, const Maybe& xs, const Maybe& ys) const {
    constexpr int last = storage::zone_side - 1;
    if (zones.size() * std::min<std::size_t>(xs.size() * ys.size(), storage::zone_size) > most_goals) {
        return anywhere();
    }
    std::vector<int> cells;
    for (std::size_t i = 0; i < zones.size(); ++i) {
        for (int y = std::max(ys.low, 0); y <= std::min(ys.high, last); ++y) {
            for (int x = std::max(xs.low, 0); x <= std::min(xs.high, last); ++x) {
                cells.push_back(square_of({static_cast<std::size_t>(zones[i] - 1), x, y}));
            }
        }
    }
    const bool may_be_off = std::min(xs.low, ys.low) < 0 || std::max(xs.high, ys.high) > last;
    return Maybe::any_of(std::move(cells), zones.null || xs.null || ys.null || may_be_off);
}

Maybe Reach::cell_part(const Maybe& cells, storage::CellField field) {
    using enum storage::CellField;
    Maybe all{.null = cells.null};
    if (field == zone && cells.is_one() && (cells.low == reached || cells.low == touched)) {
        all.add(read((cells.low == reached ? reached_ : touched_).zones), true);
    } else if (field > marked || cells.low < 0 || cells.size() > most_cells_apart) {
        all.add(field == zone              ? any_value({.type = catalog::Type::ref("zones"), .nullable = false})
                : field == terrain         ? any_value({.type = catalog::Type::ref("terrains"), .nullable = false})
                : field == x || field == y ? Maybe{0, storage::zone_side - 1}
                                           : Maybe::between(INT32_MIN, INT32_MAX, field > byte),
                true);
    } else {
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const bool is_ground = cells[i] >= first_ground;
            const storage::Spot spot =
                spot_of(is_ground ? (cells[i] - first_ground) / grounds_a_zone * storage::zone_size : cells[i]);
            all.add(field == zone ? Maybe::just(static_cast<int>(spot.zone) + 1)
                    : field > y   ? survey_.edits_map ? read(ground(cells[i], field)) : ground(cells[i], field).value
                    : is_ground   ? Maybe{0, storage::zone_side - 1}
                                  : Maybe::just(field == x ? spot.x : spot.y),
                    field == zone || field == terrain);
        }
    }
    return all;
}

Maybe Reach::offset(const Maybe& cells, const Maybe& dx, const Maybe& dy) {
    const int farthest = std::max({-dx.low, dx.high, -dy.low, dy.high});
    const bool is_region = cells.is_one() && (cells.low == reached || cells.low == touched);
    if (is_region ? farthest > 1
                  : cells.low < 0 || farthest > storage::zone_side || cells.size() * dx.size() * dy.size() > 10000) {
        return anywhere();
    }
    std::vector<int> found;
    int directions = 0;
    for (int east = dx.low; east <= dx.high; ++east) {
        for (int north = dy.low; north <= dy.high; ++north) {
            directions |= is_region ? 1 << ((north + 1) * 3 + east + 1) : 0;
            for (std::size_t i = 0; !is_region && i < cells.size(); ++i) {
                found.push_back(beside(cells[i], east, north));
            }
        }
    }
    const bool falls_off = std::erase(found, nowhere) > 0;
    return is_region ? Maybe::any_of({region(directions, cells.low == touched)}, true)
                     : Maybe::any_of(std::move(found), falls_off || cells.null || dx.null || dy.null);
}

/// It tells only whether they may be in one cell, or side by side.
Maybe Reach::distance(const Maybe& from, const Maybe& to) {
    const bool from_one = from.is_one() && from.low >= 0;
    if ((!from_one && !(to.is_one() && to.low >= 0)) || std::max(from.high, to.high) >= first_ground) {
        return {0, INT16_MAX, true};
    }
    const int square = from_one ? from.low : to.low;
    const Maybe& others = from_one ? to : from;
    int least = may_lie_in(square, others) ? 0 : 2;
    for (const auto& [dx, dy] : storage::straight_steps) {
        least =
            least == 2 && beside(square, dx, dy) != nowhere && may_lie_in(beside(square, dx, dy), others) ? 1 : least;
    }
    return {least, INT16_MAX, true};
}

Maybe Reach::compare(BinaryOp op, const Maybe& a, const Maybe& b, const catalog::Type& type) {
    const bool null = a.null || b.null;
    const bool both = a.has_values() && b.has_values();
    const bool is_vague = !type.is_number() && !is_exact(type);
    if (op >= BinaryOp::less) {
        const bool is_swapped = op == BinaryOp::greater || op == BinaryOp::less_equal;
        const Maybe& left = is_swapped ? b : a;
        const Maybe& right = is_swapped ? a : b;
        const bool is_ordered = type.is_number();
        const Maybe less = Maybe::truth(both && (!is_ordered || left.high >= right.low),
                                        both && (!is_ordered || left.low < right.high), null);
        return op == BinaryOp::less || op == BinaryOp::greater ? less : negation(less);
    }
    const bool has_region =
        type.is(TypeKind::cell) && both && (std::min(a.low, b.low) < 0 || std::max(a.high, b.high) >= first_ground);
    const bool may_equal = is_vague      ? both
                           : !has_region ? a.meets(b)
                           : a.is_one() && a.low >= 0 && a.low < first_ground
                               ? may_lie_in(a.low, b)
                               : !(b.is_one() && b.low >= 0) || may_lie_in(b.low, a);
    const bool may_differ = both && (is_vague || has_region || !a.is_one() || !b.is_one() || a.low != b.low);
    const Maybe equal = op <= BinaryOp::unequal
                            ? Maybe::truth(may_differ, may_equal, null)
                            : Maybe::truth(may_differ || (a.null && b.has_values()) || (b.null && a.has_values()),
                                           may_equal || (a.null && b.null));
    return op == BinaryOp::equal || op == BinaryOp::is ? equal : negation(equal);
}

Maybe Reach::binary(const binder::Expr& expr, BinaryOp op) {
    const Maybe a = evaluate(*expr.operands[0]);
    if (op == BinaryOp::logical_and) {
        return a.may_be_true() || a.null ? conjunction(a, evaluate(*expr.operands[1])) : a;
    }
    if (op == BinaryOp::logical_or) {
        return a.may_fail() ? negation(conjunction(negation(a), negation(evaluate(*expr.operands[1]))))
                            : Maybe::just(1);
    }
    const Maybe b = evaluate(*expr.operands[1]);
    return op <= BinaryOp::greater_equal ? compare(op, a, b, expr.operands[0]->type) : arithmetic(op, a, b);
}

Maybe Reach::choice(const binder::Expr& expr, ast::Case form) {
    const Maybe subject = form.has_subject ? evaluate(*expr.operands[0]) : Maybe{};
    Maybe all;
    std::size_t at = form.has_subject ? 1 : 0;
    for (; at + 1 < expr.operands.size(); at += 2) {
        const Maybe when = evaluate(*expr.operands[at]);
        const Maybe holds = form.has_subject ? compare(BinaryOp::equal, subject, when, expr.operands[0]->type) : when;
        all.add(holds.may_be_true() ? evaluate(*expr.operands[at + 1]) : Maybe{}, is_exact(expr.type));
        if (!holds.may_fail()) {
            return all;
        }
    }
    all.add(form.has_else ? evaluate(*expr.operands[at]) : Maybe::only_null(), is_exact(expr.type));
    return all;
}

Maybe Reach::builtin(const binder::Expr& expr, binder::Builtin function) {
    using enum binder::Builtin;
    const auto operand = [&](std::size_t i) { return evaluate(*expr.operands[i]); };
    if (function == cell) {
        const auto [table, rows] = owner_of_cell(expr);
        return table != nullptr ? column_value(*table, table->columns.size(), rows)
                                : cells_of(operand(0), operand(1), operand(2));
    }
    Maybe first = expr.operands.empty()                      ? Maybe{}
                  : function == offset || function == toward ? as_reached(operand(0))
                                                             : operand(0);
    switch (function) {
    case roll:
    case min_roll:
    case max_roll: return first;
    case nullif: first.null = true; return first;
    case abs:
        return first.has_values()
                   ? Maybe{std::max({0, first.low, -first.high}), std::max(first.high, -first.low), first.null}
                   : first;
    case distance: return Reach::distance(first, operand(1));
    case coalesce:
        for (std::size_t i = 1; i < expr.operands.size() && std::exchange(first.null, false); ++i) {
            first.add(operand(i), is_exact(expr.type));
        }
        return first;
    case least:
    case greatest:
        for (std::size_t i = 1; i < expr.operands.size(); ++i) {
            const Maybe next = operand(i);
            const auto pick = [&](int a, int b) { return function == least ? std::min(a, b) : std::max(a, b); };
            if (first.null || next.null || !expr.type.is_number()) {
                first.add(next, is_exact(expr.type));
            } else {
                first = {pick(first.low, next.low), pick(first.high, next.high)};
            }
        }
        return first;
    case toward: {
        Maybe next = Reach::offset(first, {-1, 1}, Maybe::just(0));
        if (next.low < 0) {
            return Maybe::any_of({region(0b010'101'010, first.low == touched)}, true);
        }
        next.add(Reach::offset(first, Maybe::just(0), {-1, 1}), true);
        next.null = true;
        return next;
    }
    case offset: {
        // dx and dy mostly go together, as the parts of one direction; so each direction is taken by itself.
        const binder::Expr* key = expr.operands[1].get();
        while (key->operands.size() == 1) {
            key = key->operands[0].get();
        }
        const auto* field = key->as<binder::Field>();
        if (field == nullptr || !key->operands.empty() || !key->type.is(TypeKind::ref) || evaluate(*key).null) {
            return Reach::offset(first, operand(1), operand(2));
        }
        const Maybe keys = evaluate(*key);
        Maybe all;
        int directions = 0;
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const auto outer = std::exchange(pinned_, {&slot(*field->table, field->column, 1), keys[i]});
            const Maybe one = Reach::offset(first, operand(1), operand(2));
            pinned_ = outer;
            directions |= one.low < 0 ? -one.low / 2 : 0;
            all.add(one.low < 0 ? Maybe::only_null() : one, true);
        }
        all.add(directions != 0 ? Maybe::just(region(directions, first.low == touched)) : Maybe{}, true);
        return all;
    }
    default: return any_value({expr.type});
    }
}

std::vector<int> Reach::candidates(const binder::Source& source, const binder::ExprPtr& where) {
    if (source.table == nullptr || source.table->form != catalog::Table::Form::stored) {
        throw TooHard();
    }
    TableRows& loaded = rows_of(*source.table);
    const auto [lookup, is_new] = lookups_.try_emplace(where.get());
    const std::vector<binder::SourcePtr> own{binder::SourcePtr(binder::SourcePtr{}, &source)};
    for (const binder::ExprPtr& term : is_new ? binder::conjuncts(where) : std::vector<binder::ExprPtr>{}) {
        for (std::size_t side = 0;
             side < 2 && term->as<BinaryOp>() != nullptr && *term->as<BinaryOp>() == BinaryOp::equal; ++side) {
            const binder::Expr& left = *term->operands[side];
            const auto* column = left.as<binder::ColumnOf>();
            const bool is_cell =
                left.type.is(TypeKind::cell) && left.operands.size() == 3 && loaded.position &&
                std::equal(left.operands.begin(), left.operands.end(),
                           std::array{loaded.position->zone, loaded.position->x, loaded.position->y}.begin(),
                           [&](const binder::ExprPtr& part, std::size_t which) {
                               return part->as<binder::ColumnOf>() != nullptr &&
                                      *part->as<binder::ColumnOf>() == binder::ColumnOf{&source, which};
                           });
            const std::size_t which = is_cell ? source.columns.size() : column != nullptr ? column->column : 0;
            if ((is_cell || (column != nullptr && column->source == &source && left.type.is(TypeKind::ref))) &&
                !loaded.columns[which].is_state && lookup->second.second == nullptr &&
                !binder::reads_any(term->operands[1 - side], own)) {
                lookup->second = {which, term->operands[1 - side].get()};
            }
        }
    }
    const auto [which, sought] = lookup->second;
    if (const Maybe value = sought != nullptr ? evaluate(*sought) : Maybe{}; value.is_one() && value.low >= 0) {
        Column& column = loaded.columns[which];
        for (int row = column.index.empty() ? 1 : INT32_MAX; row <= loaded.count; ++row) {
            column.index[column.rows[row - 1].value.is_one() ? column.rows[row - 1].value.low : nowhere].push_back(row);
        }
        const auto found = column.index.find(value.low);
        return found == column.index.end() ? std::vector<int>{} : found->second;
    }
    std::vector<int> all(loaded.count);
    std::iota(all.begin(), all.end(), 1);
    return all;
}

void Reach::each_row(const binder::Source& source, const binder::ExprPtr& where,
                     const std::function<void(RowMatch)>& visit) {
    for (const int row : candidates(source, where)) {
        spend();
        bound_.emplace_back(&source, Maybe::just(row));
        if (const Maybe holds = where ? evaluate(*where) : Maybe::just(1); holds.may_be_true()) {
            visit({row, !holds.may_fail()});
        }
        bound_.pop_back();
    }
}

Maybe Reach::subquery(const binder::Expr& expr, const binder::Subquery& query) {
    const binder::Arm& arm = query.select->arms.front();
    if (query.select->arms.size() != 1 || arm.from.size() != 1) {
        return any_value({expr.type});
    }
    const binder::Expr& item = *arm.items.front();
    const bool wants_values = query.use != ast::SubqueryUse::exists && !arm.grouped;
    Maybe count = Maybe::just(0);
    Maybe values;
    each_row(*arm.from.front(), arm.where, [&](RowMatch match) {
        count = {count.low + (match.is_certain ? 1 : 0), count.high + 1};
        values.add(wants_values ? evaluate(item) : Maybe{}, is_exact(item.type));
    });
    const auto* limit = query.select->limit ? query.select->limit->as<binder::Literal>() : nullptr;
    const bool has_row = count.low > 0 && !query.select->offset &&
                         (!query.select->limit || (limit != nullptr && limit->value == storage::Value(1)));
    if (arm.grouped) {
        const auto* total = item.as<binder::Aggregate>();
        const bool counts_rows =
            total != nullptr && total->function == binder::Aggregate::Function::count && item.operands.empty();
        return counts_rows && query.use == ast::SubqueryUse::value && !query.select->limit ? count
                                                                                           : any_value({expr.type});
    }
    if (query.use == ast::SubqueryUse::in) {
        return Maybe::truth(
            true, compare(BinaryOp::equal, evaluate(*expr.operands[0]), values, item.type).may_be_true(), true);
    }
    values.null = values.null || !has_row;
    return query.use == ast::SubqueryUse::exists ? Maybe::truth(!has_row, count.high > 0) : values;
}

Maybe Reach::evaluate(const binder::Expr& expr) {
    const auto operand = [&](std::size_t i) { return evaluate(*expr.operands[i]); };
    const auto is = [&](BinaryOp op, const Maybe& value, std::size_t i) {
        return compare(op, value, operand(i), expr.operands[0]->type);
    };
    return std::visit(
        Overloaded{
            [&](const binder::Literal& literal) {
                if (const auto* number = std::get_if<std::int64_t>(&literal.value)) {
                    return Maybe::between(*number, *number);
                }
                const auto known = literals_.find(&expr);
                return known != literals_.end() ? known->second : literals_[&expr] = constant(literal.value, expr.type);
            },
            [&](const binder::VariableOf& of) {
                return of.variable->reassigned ? read(variables_[of.variable])
                                               : std::find_if(bound_.rbegin(), bound_.rend(), [&](const auto& each) {
                                                     return each.first == of.variable;
                                                 })->second;
            },
            [&](const binder::ColumnOf& of) { return column_value(*of.source->table, of.column, rows_named(expr)); },
            [&](const binder::Field& field) {
                const Maybe rows = rows_named(expr);
                Maybe value = column_value(*field.table, field.column, rows);
                if (rows.is_one() && value.high == 0 && !is_storing_ && expr.type.is_number() &&
                    (field.table == items_ || field.table->columns.size() == 2)) {
                    asked_.try_emplace({field.table, field.column, rows.low}, expr.span);
                }
                return value;
            },
            [&](const binder::CellPart& part) { return cell_part(operand(0), part.field); },
            [&](ast::UnaryOp op) {
                return op == ast::UnaryOp::logical_not ? negation(operand(0))
                       : op == ast::UnaryOp::negate    ? arithmetic(BinaryOp::subtract, Maybe::just(0), operand(0))
                                                       : any_value({expr.type});
            },
            [&](BinaryOp op) { return expr.type.is_number() ? binary(expr, op) : any_value({expr.type}); },
            [&](ast::Case form) { return choice(expr, form); },
            [&](ast::Between) {
                const Maybe value = operand(0);
                return conjunction(is(BinaryOp::greater_equal, value, 1), is(BinaryOp::less_equal, value, 2));
            },
            [&](ast::InList) {
                const Maybe value = operand(0);
                Maybe is_none = Maybe::just(1);
                for (std::size_t i = 1; i < expr.operands.size(); ++i) {
                    is_none = conjunction(is_none, is(BinaryOp::unequal, value, i));
                }
                return negation(is_none);
            },
            [&](const binder::Call& call) { return builtin(expr, call.function); },
            [&](const binder::Subquery& query) { return subquery(expr, query); },
            [&](const binder::Apply& apply) {
                std::vector<Maybe> arguments;
                for (std::size_t i = 0; i < expr.operands.size(); ++i) {
                    arguments.push_back(operand(i));
                }
                for (std::size_t i = 0; i < arguments.size(); ++i) {
                    bind(*apply.function->parameters[i], arguments[i], nullptr);
                    bound_.back().second.null = arguments[i].null;
                }
                Maybe result = evaluate(*apply.function->body);
                bound_.resize(bound_.size() - arguments.size());
                if (const auto& declared = apply.function->result; declared && declared->clamp && result.has_values()) {
                    const Maybe all = any_value(*declared);
                    result = {std::clamp(result.low, all.low, all.high), std::clamp(result.high, all.low, all.high),
                              result.null};
                }
                return result;
            },
            [&](const auto&) { return any_value({expr.type}); },
        },
        expr.node);
}

} // namespace rpgdb::analysis
