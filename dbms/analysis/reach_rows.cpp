#include "dbms/analysis/reach.hpp"
#include "dbms/binder/dependence.hpp"

#include <algorithm>
#include <numeric>

namespace rpgdb::analysis {
namespace {

using ast::BinaryOp;
using TypeKind = catalog::Type::Kind;

} // namespace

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

} // namespace rpgdb::analysis
