// SHOW, DESCRIBE and EXPLAIN RULE.
#include "dbms/binder/sources.hpp"
#include "dbms/catalog/values.hpp"
#include "dbms/query/statements.hpp"
#include "grammar/text.hpp"

#include <algorithm>
#include <sstream>

namespace rpgdb::query {
namespace {

Result list_tables(const catalog::Catalog& catalog) {
    Result result{text_headings({"name", "rows", "file"})};
    result.headings[1].type = {catalog::Type::Kind::integer};
    for (const catalog::Definition* each : catalog.definitions().of_kind(catalog::Definition::Kind::table)) {
        result.rows.push_back({each->name,
                               catalog.connection().value("SELECT count(*) FROM " + storage::quote_name(each->name)),
                               each->file});
    }
    result.rows.push_back({"geo", std::ssize(catalog.atlas().zones()) * storage::zone_size, storage::Null{}});
    std::sort(result.rows.begin(), result.rows.end());
    return result;
}

Result list_definitions(const catalog::Catalog& catalog, catalog::Definition::Kind kind) {
    const bool are_rules = kind == catalog::Definition::Kind::rule;
    Result result{text_headings({"name", "file"})};
    if (are_rules) {
        result.headings = text_headings({"name", "event", "priority", "file"});
        result.headings[2].type = {catalog::Type::Kind::integer};
    }
    for (const catalog::Definition* each : catalog.definitions().of_kind(kind)) {
        storage::Row& row = result.rows.emplace_back(storage::Row{each->name, each->file});
        if (are_rules) {
            const auto& rule = each->as<ast::CreateRule>();
            row.insert(row.begin() + 1, {rule.event.text, rule.priority});
        }
    }
    return result;
}

/// A row a line.
Result show_text(const catalog::Catalog& catalog, catalog::Definition::Kind kind, const ast::Name& name) {
    std::string all(text::trim(catalog.definitions().get(kind, name).text));
    if (kind == catalog::Definition::Kind::table) {
        for (const catalog::Definition* each :
             catalog.definitions().named(catalog::Definition::Kind::alteration, name.text)) {
            all += "\n" + std::string(text::trim(each->text));
        }
    }
    Result result{text_headings({"definition"})};
    std::istringstream lines(all);
    for (std::string line; std::getline(lines, line);) {
        result.rows.push_back({line.substr(0, line.find('\r'))});
    }
    return result;
}

} // namespace

void execute(const Call& call, const ast::Show& show) {
    const auto kind = catalog::kind_of(show.kind);
    (!show.name.text.empty()         ? show_text(call.catalog(), kind, show.name)
     : show.kind == ast::Kind::table ? list_tables(call.catalog())
                                     : list_definitions(call.catalog(), kind))
        .send(call.sink);
}

void execute(const Call& call, const ast::Describe& describe) {
    binder::Context context(call.catalog());
    binder::Scope scope{context};
    const std::string& name = describe.table.name.text;
    const catalog::Table* table =
        call.catalog().find_table(name) == nullptr ? call.catalog().find_function(name) : nullptr;
    const binder::SourcePtr source =
        table != nullptr ? binder::source_of(context, *table, {}, {}) : bind_source(scope, describe.table);
    table = source->table;

    Result result{text_headings({"column", "type", "nullable", "default", "key"})};
    result.headings[2].type = result.headings[4].type = {catalog::Type::Kind::boolean};
    for (std::size_t i = 0; i < source->columns.size(); ++i) {
        const catalog::Column& column = source->columns[i];
        const bool in_key = table != nullptr && std::count(table->key.begin(), table->key.end(), i) > 0;
        result.rows.push_back({column.name, table != nullptr && table->names_rows(i) ? "KEY" : to_text(column.domain),
                               column.domain.nullable ? 1 : 0,
                               storage::is_null(column.default_value)
                                   ? storage::Value()
                                   : to_literal(column.domain.type, column.default_value),
                               in_key ? 1 : 0});
    }
    result.send(call.sink);
}

void execute(const Call& call, const ast::ExplainCode& explain) {
    if (explain.kind < ast::Kind::function) {
        throw Error(
            "EXPLAIN shows the SQL of a statement, or the bytecode of a rule, a procedure, an event or a function",
            "DESCRIBE shows a table");
    }
    static_cast<void>(call.catalog().definitions().get(catalog::kind_of(explain.kind), explain.name));
    call.world.explain_code(explain).send(call.sink);
}

} // namespace rpgdb::query
