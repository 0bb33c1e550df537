#include "dbms/catalog/catalog.hpp"

#include "dbms/catalog/schema.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::catalog {

Catalog::Catalog(storage::Connection& connection)
    : connection_(connection), definitions_(connection), atlas_(connection), cells_(cells_table()) {}

void Catalog::keep_current() const {
    if (version_ != definitions_.shape_version()) {
        version_ = definitions_.shape_version();
        tables_.clear();
        play_tables_.clear();
        references_.clear();
        known_keys_.clear();
    }
}

Table Catalog::build(const Definition& creation) const {
    Table table = table_of(creation.as<ast::CreateTable>());
    std::vector<const Definition*> parts = definitions_.named(Definition::Kind::alteration, table.name);
    std::ranges::copy_if(definitions_.of_kind(Definition::Kind::index), std::back_inserter(parts),
                         [&](const Definition* each) { return each->as<ast::CreateIndex>().table.text == table.name; });
    std::ranges::sort(parts, {}, &Definition::place);
    for (const Definition* each : parts) {
        if (each->kind == Definition::Kind::alteration) {
            alter(table, each->as<ast::AlterTable>());
        } else {
            add_index(table, each->as<ast::CreateIndex>());
        }
    }
    return table;
}

const Table* Catalog::find_table(std::string_view name) const {
    if (name == cells_.name) {
        return &cells_;
    }
    keep_current();
    if (const auto known = tables_.find(name); known != tables_.end()) {
        return &known->second;
    }
    const Definition* creation = definitions_.find(Definition::Kind::table, name);
    return creation == nullptr ? nullptr : &tables_.emplace(name, build(*creation)).first->second;
}

const Table& Catalog::table(const ast::Name& name) const {
    if (const Table* found = find_table(name.text)) {
        return *found;
    }
    if (definitions_.find(Definition::Kind::view, name.text) != nullptr || find_function(name.text) != nullptr) {
        throw Error(name.span, fmt::format("'{}' is computed, and a stored table is needed here", name.text));
    }
    std::vector<std::string> names = definitions_.names(Definition::Kind::table);
    for (const auto& more : {definitions_.names(Definition::Kind::view), function_names(), {cells_.name}}) {
        names.insert(names.end(), more.begin(), more.end());
    }
    const std::string hint = suggest(name.text, names);
    throw Error(name.span, fmt::format("there is no table '{}'", name.text),
                hint.empty() ? "SHOW TABLES lists them" : hint);
}

std::vector<const Table*> Catalog::tables() const {
    std::vector<const Table*> all;
    for (const std::string& name : definitions_.names(Definition::Kind::table)) {
        all.push_back(find_table(name));
    }
    return all;
}

std::vector<Reference> Catalog::references_to(std::string_view table) const {
    if (keep_current(); references_.empty()) {
        for (const Table* user : tables()) {
            for (std::size_t column = 0; column < user->columns.size(); ++column) {
                if (const Type& type = user->columns[column].domain.type;
                    type.is(Type::Kind::ref) && !user->names_rows(column)) {
                    references_[type.table].push_back({user, column});
                }
            }
        }
    }
    const auto found = references_.find(table);
    return found == references_.end() ? std::vector<Reference>() : found->second;
}

std::vector<storage::Row> Catalog::rows(const Table& table) const {
    return connection_.rows(fmt::format("SELECT {} FROM {} ORDER BY {}", columns_sql(table), table.sql_name,
                                        text::join(identity_sql(table))));
}

bool Catalog::has_key(const std::string& table, const std::string& key) const {
    keep_current();
    if (const auto known = known_keys_.find(table); known != known_keys_.end() && known->second.contains(key)) {
        return true;
    }
    const Table* found = find_table(table);
    if (found == nullptr || !found->has_named_rows() ||
        storage::is_null(connection_.value(
            fmt::format("SELECT 1 FROM {} WHERE {} = ?", found->sql_name, identity_sql(*found).front()),
            storage::Row{key}))) {
        return false;
    }
    known_keys_[table].insert(key);
    return true;
}

std::vector<std::string> Catalog::keys(std::string_view table) const {
    std::vector<std::string> all;
    if (const Table* found = find_table(table); found != nullptr && found->has_named_rows()) {
        for (const storage::Row& row : connection_.rows(
                 fmt::format("SELECT {} FROM {} ORDER BY 1", identity_sql(*found).front(), found->sql_name))) {
            all.push_back(storage::to_text(row.front()));
        }
    }
    return all;
}

Error Catalog::no_such_key(const std::string& table, const std::string& key) const {
    return Error(fmt::format("{} has no row '{}'", table, key), suggest(key, keys(table)));
}

void Catalog::add_function(Table table) {
    table.form = Table::Form::function;
    functions_.insert_or_assign(std::string(table.name), std::move(table));
}

const Table* Catalog::find_function(std::string_view name) const {
    const auto found = functions_.find(name);
    return found == functions_.end() ? nullptr : &found->second;
}

std::vector<std::string> Catalog::function_names() const {
    std::vector<std::string> names;
    for (const auto& [name, table] : functions_) {
        names.push_back(name);
    }
    return names;
}

void Catalog::set_play(std::set<std::string> changed) {
    play_ = std::move(changed);
    play_tables_.clear();
}

std::string Catalog::play_sql_name(std::string_view table) {
    return storage::quote_name(fmt::format("rpgdb_play_{}", table));
}

const Table& Catalog::play_table(const Table& table) const {
    const auto [entry, is_new] = play_tables_.try_emplace(table.name, table);
    Table& copy = entry->second;
    if (is_new) {
        copy.in_play = true;
        if (table.form == Table::Form::cells) {
            copy.sql_name = "rpgdb_play_geo";
        } else if (play_ && play_->contains(table.name)) {
            copy.sql_name = play_sql_name(table.name);
        }
        for (Column& column : copy.columns) {
            column.domain.type.in_play = true;
        }
    }
    return copy;
}

void Catalog::forget_rows() {
    known_keys_.clear();
    atlas_.forget();
}

void Catalog::forget() {
    definitions_.forget();
    atlas_.forget();
}

} // namespace rpgdb::catalog
