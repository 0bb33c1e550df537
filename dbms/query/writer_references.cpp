// The part of TableWriter that keeps references whole.
#include "dbms/query/writer.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rpgdb::query {
namespace {

/// The engine looks these keys up by name.
bool is_engine_key(const std::string& table, const std::string& key) {
    return table == "pads" ||
           (table == "kinds" && (key == "enemy" || key == "landmark" || key == "item" || key == "event"));
}

/// All that a column which refers to the table may be called. Reading the statements is quicker than building every
/// table.
std::set<std::string> names_of_references(const catalog::Definitions& definitions, const std::string& table) {
    std::set<std::string> names;
    const auto note = [&](const ast::ColumnDefinition& column) {
        if (column.type.table.text == table) {
            names.insert(column.name.text);
        }
    };
    for (const catalog::Definition& each : definitions.all()) {
        if (each.kind == catalog::Definition::Kind::table) {
            const auto& columns = each.as<ast::CreateTable>().columns;
            std::for_each(columns.begin(), columns.end(), note);
        } else if (each.kind == catalog::Definition::Kind::alteration) {
            note(each.as<ast::AlterTable>().column);
            names.insert(each.as<ast::AlterTable>().new_name.text);
        }
    }
    return names;
}

} // namespace

void TableWriter::note_references(const storage::Row& row, std::size_t tag) {
    for (std::size_t column = 0; column < table_.columns.size(); ++column) {
        const catalog::Type& type = table_.columns[column].domain.type;
        const auto* key = type.is(catalog::Type::Kind::ref) ? std::get_if<std::string>(&row[column]) : nullptr;
        if (key != nullptr && !table_.names_rows(column) && !world_.catalog().has_key(type.table, *key)) {
            dangling_.push_back({tag, column, *key, table_.row_name(row)});
        }
    }
}

std::vector<RowError> TableWriter::take_dangling() {
    constexpr std::size_t most = 100; // Each suggestion reads a whole table.
    std::vector<RowError> errors;
    for (const Dangling& each : std::exchange(dangling_, {})) {
        const catalog::Column& column = table_.columns[each.column];
        if (errors.size() < most && !world_.catalog().has_key(column.domain.type.table, each.key)) {
            const Error error = world_.catalog().no_such_key(column.domain.type.table, each.key);
            errors.emplace_back(Error(fmt::format("{}.{}: {}", each.row, column.name, error.message()), error.hint()),
                                each.tag, each.column);
        }
    }
    return errors;
}

void TableWriter::finish() {
    if (const std::vector<RowError> errors = take_dangling(); !errors.empty()) {
        throw RowError(errors.front());
    }
}

void TableWriter::note_new_key(const std::string& key) {
    if (world_.is_in_doubt()) {
        return;
    }
    if (!referring_names_) {
        referring_names_ = names_of_references(world_.catalog().definitions(), table_.name);
        referring_names_->insert({table_.columns[table_.key.front()].name, "zone", "terrain"});
    }
    if (referring_names_->contains(key)) {
        world_.doubt_definitions();
    }
}

void TableWriter::count_keys(const storage::Row& row, int change) {
    for (auto& [column, counts] : key_counts_) {
        counts[storage::to_text(row[column])] += change;
    }
}

bool TableWriter::names_any(std::size_t column, const std::vector<std::string>& keys) {
    const auto [entry, is_new] = key_counts_.try_emplace(column);
    auto& counts = entry->second;
    if (is_new) {
        for (storage::Statement all(
                 world_.connection(),
                 fmt::format("SELECT {} FROM {}", storage::quote_name(table_.columns[column].name), table_.sql_name));
             all.step();) {
            ++counts[std::string(all.bytes(0))];
        }
    }
    return std::any_of(keys.begin(), keys.end(), [&](const std::string& key) { return counts[key] > 0; });
}

std::vector<catalog::Reference> TableWriter::references_naming(const std::vector<std::string>& keys) {
    std::vector<catalog::Reference> found = world_.catalog().references_to(table_.name);
    std::erase_if(found, [&](const catalog::Reference& each) {
        return !world_.writer(*each.table).names_any(each.column, keys);
    });
    return found;
}

void TableWriter::require_free(const std::vector<std::string>& keys) const {
    for (const std::string& key : keys) {
        if (is_engine_key(table_.name, key)) {
            throw Error(fmt::format("the engine needs {}[{}] under that name", table_.name, key));
        }
    }
}

void TableWriter::follow_renames(const std::string& renamed, const Renames& renames) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table_.columns.size(); ++column) {
        if (table_.columns[column].domain.type.table == renamed && !table_.names_rows(column)) {
            columns.push_back(column);
        }
    }
    std::string filter;
    for (std::size_t i = 0; renames.size() == 1 && i < columns.size(); ++i) {
        filter +=
            fmt::format(" {} {} = {}", i == 0 ? "WHERE" : "OR", storage::quote_name(table_.columns[columns[i]].name),
                        text::quote(renames.begin()->first));
    }
    std::vector<RowChange> changes;
    storage::Row row(stored_width());
    for (storage::Statement all(world_.connection(),
                                fmt::format("SELECT {} FROM {} t{}", stored_columns("t"), table_.sql_name, filter));
         all.step();) {
        all.read(row);
        storage::Row after = row;
        for (const std::size_t column : columns) {
            if (const auto found = renames.find(storage::to_text(row[column])); found != renames.end()) {
                after[column] = found->second;
            }
        }
        if (after != row) {
            changes.push_back({row, std::move(after)});
        }
    }
    before_change();
    for (const RowChange& change : changes) {
        remove(change.before);
    }
    for (const RowChange& change : changes) {
        store(change.after, 0);
    }
}

} // namespace rpgdb::query
