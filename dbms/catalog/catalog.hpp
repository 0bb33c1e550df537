// What a world holds: its definitions, the tables that they describe, and its map. All is read on first use.
#pragma once

#include "dbms/catalog/definitions.hpp"
#include "dbms/catalog/table.hpp"
#include "dbms/storage/atlas.hpp"

#include <set>
#include <unordered_set>

namespace rpgdb::catalog {

/// A column that holds keys of some table, other than that table's own KEY.
struct Reference {
    const Table* table = nullptr;
    std::size_t column = 0;
};

/// Pointers to tables are good until the shape of some table changes.
class Catalog {
public:
    explicit Catalog(storage::Connection& connection);

    [[nodiscard]] storage::Connection& connection() const { return connection_; }
    [[nodiscard]] Definitions& definitions() { return definitions_; }
    [[nodiscard]] const Definitions& definitions() const { return definitions_; }
    [[nodiscard]] storage::Atlas& atlas() const { return atlas_; }

    /// A stored table, or `geo`. Null if there is none.
    [[nodiscard]] const Table* find_table(std::string_view name) const;
    /// The same, but throws Error with a suggestion.
    [[nodiscard]] const Table& table(const ast::Name& name) const;
    [[nodiscard]] const Table& table(std::string_view name) const { return table(ast::Name{std::string(name)}); }
    /// The stored tables, by name.
    [[nodiscard]] std::vector<const Table*> tables() const;
    [[nodiscard]] std::vector<Reference> references_to(std::string_view table) const;

    /// Every row, in key order.
    [[nodiscard]] std::vector<storage::Row> rows(const Table& table) const;
    /// False if there is no such table, or its rows have no names.
    [[nodiscard]] bool has_key(const std::string& table, const std::string& key) const;
    [[nodiscard]] std::vector<std::string> keys(std::string_view table) const;
    /// "items has no row 'bred'", with a suggestion.
    [[nodiscard]] Error no_such_key(const std::string& table, const std::string& key) const;

    void add_function(Table table);
    [[nodiscard]] const Table* find_function(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> function_names() const;

    /// Says that a game is running, and which tables it has changed. Their copies are called play_sql_name().
    void set_play(std::set<std::string> changed);
    [[nodiscard]] bool in_play() const { return play_.has_value(); }
    [[nodiscard]] static std::string play_sql_name(std::string_view table);
    /// play.NAME.
    [[nodiscard]] const Table& play_table(const Table& table) const;

    /// After rows were deleted or renamed.
    void forget_keys(const std::string& table) { known_keys_.erase(table); }
    /// After a rollback that has left the definitions as they were.
    void forget_rows();
    /// After any other, or another program's change.
    void forget();

private:
    [[nodiscard]] Table build(const Definition& creation) const;
    void keep_current() const;

    storage::Connection& connection_;
    Definitions definitions_;
    mutable storage::Atlas atlas_;
    Table cells_;
    std::map<std::string, Table, std::less<>> functions_;
    std::optional<std::set<std::string>> play_;

    /// Of the definitions that the next four were made from.
    mutable std::uint64_t version_ = 0;
    mutable std::map<std::string, Table, std::less<>> tables_;
    mutable std::map<std::string, Table, std::less<>> play_tables_;
    /// By the table that they refer to. Empty until it is needed.
    mutable std::map<std::string, std::vector<Reference>, std::less<>> references_;
    mutable std::unordered_map<std::string, std::unordered_set<std::string>> known_keys_;
};

} // namespace rpgdb::catalog
