#include "dbms/exchange/module_seeds.hpp"

#include "dbms/exchange/table_file.hpp"
#include "dbms/exchange/world_reader.hpp"
#include "grammar/parser.hpp"

#include <algorithm>
#include <utility>

namespace rpgdb::exchange {

std::optional<query::Module> ModuleSeeds::put_aside(const std::string& name, std::optional<query::Module> module) {
    if (!module || files_.contains(catalog::module_file(name))) {
        return module;
    }
    const auto source =
        std::make_shared<const Source>(Source{catalog::module_file(name), std::exchange(module->text, {})});
    grammar::Parser parser(*source);
    std::vector<Seed>& seeds = late_[name];
    bool is_known = false;
    while (auto statement = parser.next()) {
        if (const auto defined = catalog::defined_by(*statement)) {
            module->text += statement->as_typed.text();
            is_known |= defined->first == catalog::Definition::Kind::table && has_file(defined->second.text);
        } else {
            seeds.push_back({source, std::move(*statement)});
        }
    }
    module->text += parser.rest().text();
    std::erase_if(
        seeds, [&](const Seed& seed) { return is_known && !std::holds_alternative<ast::Insert>(seed.statement.node); });
    return module;
}

void ModuleSeeds::run_late() {
    // A module's definitions end after those of the modules that it uses, so that order suits its rows too.
    std::vector<std::string> order;
    for (const catalog::Definition& each : world_.catalog().definitions().all()) {
        if (each.in_module() && !late_.empty()) {
            std::erase(order, subject_of(each.file));
            order.push_back(subject_of(each.file));
        }
    }
    query::Results unused;
    for (const std::string& module : order) {
        for (Seed& seed : late_[module]) {
            if (auto* insert = std::get_if<ast::Insert>(&seed.statement.node); insert != nullptr && !insert->upsert) {
                insert->otherwise = ast::Insert::Or::ignore;
                if (world_.catalog().table(insert->table.name).key.empty() && has_file(insert->table.name.text)) {
                    continue;
                }
            }
            world_.run(seed.statement, seed.source, unused, seed.source->name);
        }
    }
}

void ModuleSeeds::lift(const ast::AlterTable& alteration) {
    const catalog::Table& table = world_.catalog().table(alteration.table);
    if (table.form != catalog::Table::Form::stored) {
        return;
    }
    const auto [seeds, is_new] = lifted_.try_emplace(table.name);
    if (is_new) {
        seeds->second = {catalog::names_of(table.columns), world_.catalog().rows(table)};
        world_.connection().script("DELETE FROM " + table.sql_name);
    }
    if (alteration.change == ast::AlterTable::Change::rename || alteration.change == ast::AlterTable::Change::drop) {
        std::vector<std::string>& columns = seeds->second.columns;
        std::replace(columns.begin(), columns.end(), alteration.column.name.text, alteration.new_name.text);
    }
}

void ModuleSeeds::restore() {
    for (auto& [name, seeds] : lifted_) {
        if (const catalog::Table* table = world_.catalog().find_table(name)) {
            // A writer of its own, as what it finds dangling may be there by the end.
            query::TableWriter writer(world_, *table);
            for (const storage::Row& row : seeds.rows) {
                writer.restore(reshaped(row, seeds.columns, *table));
            }
        }
    }
}

} // namespace rpgdb::exchange
