#include "dbms/session/shipped_rows.hpp"

#include "dbms/exchange/table_file.hpp"

namespace rpgdb::session {
namespace {

class RowBringer {
public:
    RowBringer(query::World& shipped, query::World& old, query::World& upgraded)
        : shipped_(shipped.catalog()), old_(old.catalog()), world_(upgraded) {}

    void bring_table(const catalog::Table& from) {
        const catalog::Table* table = world_.catalog().find_table(from.name);
        const catalog::Table* old = old_.find_table(from.name);
        for (const storage::Row& row : table == nullptr ? std::vector<storage::Row>() : shipped_.rows(from)) {
            if (old != nullptr) {
                fill_new_columns(from, *old, *table, row);
            } else if (!table->has_named_rows() || !has(table->name, storage::to_text(row[from.key.front()]))) {
                add(from, row);
            }
        }
    }

    /// A zone is a place in the designer's map, and never a module's to add.
    void bring_key(const std::string& table, const std::string& key) {
        const catalog::Table* from = shipped_.find_table(table);
        if (from == nullptr || table == "zones" || world_.catalog().find_table(table) == nullptr || has(table, key)) {
            return;
        }
        for (const storage::Row& row : shipped_.rows(*from)) {
            if (row[from->key.front()] == storage::Value(key)) {
                add(*from, row);
            }
        }
    }

    std::vector<std::string> finish() {
        for (const catalog::Table* table : world_.catalog().tables()) {
            world_.writer(*table).finish();
        }
        return std::move(added_);
    }

private:
    /// A statement of rules/ that has yet to run may make a row that the old world has.
    bool has(const std::string& table, const std::string& key) {
        return world_.catalog().has_key(table, key) || old_.has_key(table, key);
    }

    void bring_references(const catalog::Table& table, const storage::Row& row) {
        for (std::size_t i = 0; i < table.columns.size(); ++i) {
            if (!storage::is_null(row[i]) && table.columns[i].domain.type.is(catalog::Type::Kind::ref)) {
                bring_key(table.columns[i].domain.type.table, storage::to_text(row[i]));
            }
        }
    }

    void add(const catalog::Table& from, const storage::Row& shipped) {
        const catalog::Table& table = world_.catalog().table(from.name);
        const storage::Row row = exchange::reshaped(shipped, catalog::names_of(from.columns), table);
        world_.writer(table).insert(row);
        if (old_.find_table(table.name) != nullptr) {
            added_.push_back(table.row_name(row));
        }
        bring_references(table, row);
    }

    void fill_new_columns(const catalog::Table& from, const catalog::Table& old, const catalog::Table& table,
                          const storage::Row& shipped) {
        query::TableWriter& writer = world_.writer(table);
        const storage::Row row = exchange::reshaped(shipped, catalog::names_of(from.columns), table);
        for (const storage::Row& before :
             table.key.empty() && !table.single_row ? std::vector<storage::Row>() : writer.rivals(row, table.key)) {
            storage::Row after = before;
            for (std::size_t i = 0; i < table.columns.size(); ++i) {
                after[i] = old.find(table.columns[i].name) ? before[i] : row[i];
            }
            writer.replace({{before, after}});
            bring_references(table, after);
        }
    }

    const catalog::Catalog& shipped_;
    const catalog::Catalog& old_;
    query::World& world_;
    std::vector<std::string> added_;
};

} // namespace

std::vector<std::string> bring_shipped_rows(query::World& shipped, query::World& old, query::World& upgraded,
                                            const std::set<const catalog::Definition*>& fresh) {
    RowBringer bringer(shipped, old, upgraded);
    for (const catalog::Table* table : shipped.catalog().tables()) {
        bringer.bring_table(*table);
    }
    for (const std::string& key : shipped.catalog().keys("messages")) {
        bringer.bring_key("messages", key);
    }
    for (const auto& [user, use] : shipped.uses()) {
        if (use.of == binder::Use::Of::key && fresh.contains(user)) {
            bringer.bring_key(use.subject, use.name);
        }
    }
    return bringer.finish();
}

} // namespace rpgdb::session
