#include "dbms/binder/select.hpp"

#include "dbms/binder/dependence.hpp"
#include "dbms/binder/names.hpp"
#include "dbms/binder/operators.hpp"
#include "dbms/binder/sources.hpp"
#include "dbms/binder/typing.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::binder {
namespace {

/// What a result's column is called, and what it is called if another has the same name.
struct Heading {
    std::string brief;
    std::string full;
};

Heading heading_of(const ast::SelectItem& item) {
    if (!item.alias.text.empty()) {
        const std::string_view typed = item.alias.span.text();
        const std::string_view inside = item.alias.quoted ? typed.substr(1, typed.size() - 2) : typed;
        const std::string name = text::lower(inside) == item.alias.text ? std::string(inside) : item.alias.text;
        return {name, name};
    }
    const std::string typed(item.expr->span.text());
    if (const auto* word = std::get_if<ast::Name>(&item.expr->node)) {
        return {word->text, word->text};
    }
    const auto* dot = std::get_if<ast::Dot>(&item.expr->node);
    return {dot != nullptr ? dot->name.text : typed, typed};
}

class SelectBinder {
public:
    SelectBinder(const Scope& outer, const ast::Select& syntax, std::vector<Expected> expected)
        : scope_(outer.inner()), syntax_(syntax), expected_(std::move(expected)) {}

    /// `own_name` is set for an item of WITH, which its later arms may read.
    SelectPtr bind_all(const ast::NamedSelect* own_name = nullptr, CommonTable* common = nullptr) {
        select_.span = syntax_.span;
        for (const ast::NamedSelect& each : syntax_.with) {
            add_common(each);
        }
        for (const ast::SelectArm& arm : syntax_.arms) {
            add_arm(arm);
            if (own_name != nullptr && select_.arms.size() == 1) {
                scope_.commons.push_back({own_name->name.text, common, renamed(select_.columns, *own_name)});
            }
        }
        if (!is_simple()) {
            order_by_columns();
        }
        const auto count = [&](const ast::ExprPtr& expr) {
            return expr ? without_aggregate(bind_as(scope_, *expr, {catalog::Type::Kind::integer}), "in LIMIT")
                        : nullptr;
        };
        select_.limit = count(syntax_.limit);
        select_.offset = count(syntax_.offset);
        return std::make_shared<const Select>(std::move(select_));
    }

private:
    [[nodiscard]] bool is_simple() const { return syntax_.arms.size() == 1 && syntax_.arms.front().values.empty(); }

    void add_common(const ast::NamedSelect& syntax) {
        for (const NamedCommon& earlier : scope_.commons) {
            if (earlier.name == syntax.name.text) {
                throw Error(syntax.name.span, fmt::format("WITH defines '{}' twice", earlier.name));
            }
        }
        const auto common = std::make_shared<CommonTable>(CommonTable{++scope_.context.last_id});
        common->select = SelectBinder(scope_, *syntax.select, {}).bind_all(&syntax, common.get());
        scope_.commons.push_back({syntax.name.text, common.get(), renamed(common->select->columns, syntax)});
        select_.with.push_back(common);
    }

    [[nodiscard]] Expected expected_at(std::size_t column, bool has_from) const {
        if (column < expected_.size() && !expected_[column].type.is(catalog::Type::Kind::null)) {
            Expected wanted = expected_[column];
            // Among columns, a word that names none is more likely a slip than a new key.
            wanted.keys = has_from && wanted.keys == Expected::Keys::fresh ? Expected::Keys::or_text : wanted.keys;
            return wanted;
        }
        return {column < select_.columns.size() ? select_.columns[column].domain.type : catalog::Type{},
                Expected::Keys::or_text};
    }

    void add_star(const Scope& scope, const ast::SelectItem& item, Arm& arm, std::vector<Heading>& headings) const {
        const std::size_t before = arm.items.size();
        std::vector<std::string> aliases;
        for (const Source* source : scope.sources) {
            aliases.push_back(source->alias);
            if (item.star_of.text == source->alias) {
                note_qualifier(scope, *source, item.star_of);
            }
            for (std::size_t column = 0; column < source->columns.size(); ++column) {
                const bool merged = std::count(scope.merged.begin(), scope.merged.end(), ColumnOf{source, column}) > 0;
                if (item.star_of.text.empty() ? !merged : item.star_of.text == source->alias) {
                    const std::string& name = source->columns[column].name;
                    arm.items.push_back(column_of(*source, column, item.span));
                    headings.push_back({name, source->alias.empty() ? name : source->alias + "." + name});
                }
            }
        }
        if (arm.items.size() == before) {
            throw Error(item.span,
                        aliases.empty() ? "* needs a FROM" : fmt::format("FROM has no '{}'", item.star_of.text),
                        suggest(item.star_of.text, aliases));
        }
    }

    void add_row(const std::vector<ExprPtr>& row, const std::vector<Heading>& headings, const Span& span) {
        if (select_.columns.empty()) {
            name_columns(headings, row.size());
        }
        if (row.size() != select_.columns.size()) {
            throw Error(span, fmt::format("this has {} columns, and what comes before it has {}", row.size(),
                                          select_.columns.size()));
        }
        for (std::size_t i = 0; i < row.size(); ++i) {
            catalog::Type& type = select_.columns[i].domain.type;
            type = common_type(type, row[i]->type, row[i]->span);
        }
    }

    void name_columns(const std::vector<Heading>& headings, std::size_t count) {
        std::map<std::string, int> briefs;
        for (const Heading& heading : headings) {
            ++briefs[heading.brief];
        }
        std::set<std::string> taken;
        for (std::size_t i = 0; i < count; ++i) {
            const std::string base = headings.empty()                ? fmt::format("column{}", i + 1)
                                     : briefs[headings[i].brief] > 1 ? headings[i].full
                                                                     : headings[i].brief;
            std::string name = base;
            for (int copy = 2; !taken.insert(name).second; ++copy) {
                name = fmt::format("{}_{}", base, copy);
            }
            select_.columns.push_back({text::lower(name)});
            select_.headings.push_back(std::move(name));
        }
    }

    /// The column that `ORDER BY 2` means.
    [[nodiscard]] std::optional<std::size_t> ordinal(const ast::Expr& term) const {
        const auto* number = std::get_if<ast::Integer>(&term.node);
        if (number != nullptr && (number->value < 1 || number->value > std::ssize(select_.columns))) {
            throw Error(term.span,
                        fmt::format("there is no column {}: the SELECT has {}", number->value, select_.columns.size()));
        }
        return number == nullptr ? std::nullopt : std::optional<std::size_t>(number->value - 1);
    }

    [[nodiscard]] std::optional<std::size_t> result_column(const ast::Expr& term) const {
        const auto* word = std::get_if<ast::Name>(&term.node);
        return word != nullptr ? catalog::find_column(select_.columns, word->text) : ordinal(term);
    }

    void add_arm(const ast::SelectArm& syntax) {
        Scope scope = scope_.inner();
        Arm& arm = select_.arms.emplace_back(Arm{syntax.op, syntax.distinct});
        for (const std::vector<ast::ExprPtr>& values : syntax.values) {
            std::vector<ExprPtr>& row = arm.values.emplace_back();
            for (const ast::ExprPtr& value : values) {
                row.push_back(without_aggregate(bind(scope, *value, expected_at(row.size(), false)), "in VALUES"));
            }
            add_row(row, {}, values.front()->span.through(values.back()->span));
        }
        if (!syntax.values.empty()) {
            return;
        }

        for (const ast::TableRef& item : syntax.from) {
            arm.from.push_back(bind_source(scope, item));
        }
        std::vector<Heading> headings;
        std::vector<std::pair<std::string, ExprPtr>> aliases;
        for (const ast::SelectItem& item : syntax.items) {
            if (!item.expr) {
                add_star(scope, item, arm, headings);
                continue;
            }
            arm.items.push_back(bind(scope, *item.expr, expected_at(arm.items.size(), !arm.from.empty())));
            headings.push_back(heading_of(item));
            if (!item.alias.text.empty()) {
                aliases.emplace_back(item.alias.text, arm.items.back());
            }
        }
        add_row(arm.items, headings, syntax.span);
        scope.aliases = std::move(aliases);

        arm.where = syntax.where ? without_aggregate(bind_condition(scope, *syntax.where), "in WHERE") : nullptr;
        for (const ast::ExprPtr& term : syntax.group_by) {
            const auto column = ordinal(*term);
            const bool is_result = !column && is_simple() && names_nothing(scope, *term) && result_column(*term);
            arm.group_by.push_back(without_aggregate(
                column || is_result ? arm.items[*result_column(*term)] : bind(scope, *term), "in GROUP BY"));
        }
        arm.having = syntax.having ? bind_condition(scope, *syntax.having) : nullptr;
        if (is_simple()) {
            for (const ast::OrderTerm& term : syntax_.order_by) {
                select_.order_by.push_back({order_value(scope, arm, *term.expr), term.descending, term.nulls_first});
            }
        }
        check_grouping(arm);
    }

    static bool names_nothing(const Scope& scope, const ast::Expr& term) {
        const auto* word = std::get_if<ast::Name>(&term.node);
        return word != nullptr && types_named(scope, *word).empty();
    }

    /// In ORDER BY, the name of a result's column comes before that of a table's.
    [[nodiscard]] ExprPtr order_value(const Scope& scope, const Arm& arm, const ast::Expr& term) const {
        const auto column = result_column(term);
        if (!column) {
            return bind(scope, term);
        }
        const auto* word = std::get_if<ast::Name>(&term.node);
        const auto* plain = arm.items[*column]->as<ColumnOf>();
        if (word != nullptr && plain != nullptr && plain->source->table != nullptr &&
            plain->source->columns[plain->column].name == word->text) {
            scope.context.note(Use::Of::column, plain->source->table->name, word->text, word->span);
        }
        return arm.items[*column];
    }

    void order_by_columns() {
        for (const ast::OrderTerm& term : syntax_.order_by) {
            auto column = result_column(*term.expr);
            const auto& items = syntax_.arms.front().items;
            for (std::size_t i = 0; !column && i < items.size() && items[i].expr; ++i) {
                column = items[i].expr->span.text() == term.expr->span.text() ? std::optional(i) : std::nullopt;
            }
            if (!column) {
                throw Error(term.expr->span, "after UNION or VALUES, ORDER BY takes a column of the result",
                            suggest(term.expr->span.text(), select_.headings));
            }
            select_.order_by.push_back({make(Literal{static_cast<std::int64_t>(*column)},
                                             select_.columns[*column].domain.type, term.expr->span),
                                        term.descending, term.nulls_first});
        }
    }

    void check_grouping(Arm& arm) const {
        std::vector<ExprPtr> results = arm.items;
        for (const OrderTerm& term : select_.order_by) {
            results.push_back(term.expr);
        }
        if (arm.distinct && results.size() > arm.items.size()) {
            require_fixed(arm, arm.items, results, "with DISTINCT, ORDER BY can use only what is selected", "");
        }
        if (arm.having) {
            results.push_back(arm.having);
        }
        arm.grouped = !arm.group_by.empty() || arm.having;
        for (const ExprPtr& result : results) {
            arm.grouped = has_own_aggregate(*result, arm) || arm.grouped;
        }
        if (arm.grouped) {
            require_fixed(arm, arm.group_by, results, "this column can differ within a group",
                          arm.group_by.empty() ? "add GROUP BY; or, for the top row, use ORDER BY ... LIMIT 1"
                                               : "add it to GROUP BY, or use min() or max()");
        }
    }

    static bool has_own_aggregate(const Expr& expr, const Arm& arm) {
        bool found = expr.as<Aggregate>() != nullptr;
        if (found && !expr.operands.empty() && !reads_any(expr.operands.front(), arm.from) &&
            expr.operands.front()->as<Subquery>() == nullptr) {
            walk(expr.operands.front(), [&](const Expr& each) {
                if (each.as<ColumnOf>() != nullptr) { // SQL would count it over the outer query's rows.
                    throw Error(expr.span, "this aggregate reads no column of its own FROM");
                }
                return each.as<Subquery>() == nullptr;
            });
        }
        for (const ExprPtr& operand : expr.operands) {
            found = has_own_aggregate(*operand, arm) || found;
        }
        return found;
    }

    static void require_fixed(const Arm& arm, const std::vector<ExprPtr>& given, const std::vector<ExprPtr>& results,
                              const std::string& message, const std::string& hint) {
        // With no groups there may be no row at all, so not even `WHERE x = 1` gives x a value.
        const Arm bare{.from = arm.from};
        Dependence dependence(given.empty() ? bare : arm);
        for (const ExprPtr& expr : given) {
            dependence.fix(expr);
        }
        for (const ExprPtr& result : results) {
            if (const Expr* column = dependence.loose_column(*result)) {
                throw Error(column->span, message, hint);
            }
        }
    }

    Scope scope_;
    const ast::Select& syntax_;
    std::vector<Expected> expected_;
    Select select_;
};

} // namespace

SelectPtr bind_select(const Scope& scope, const ast::Select& syntax, const std::vector<Expected>& expected) {
    return SelectBinder(scope, syntax, expected).bind_all();
}

} // namespace rpgdb::binder
