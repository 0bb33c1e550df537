// The rows that modules bring, while a folder is being read: they must give way to the folder's own.
#pragma once

#include "dbms/exchange/folder.hpp"
#include "dbms/query/world.hpp"

namespace rpgdb::exchange {

class ModuleSeeds {
public:
    ModuleSeeds(query::World& world, const Files& files) : world_(world), files_(files) {}

    /// Takes the statements out of a module that has no file, for run_late(). If its tables have files, it has been
    /// used before, and only its INSERTs are kept.
    [[nodiscard]] std::optional<query::Module> put_aside(const std::string& name, std::optional<query::Module> module);
    /// Adds the rows that are missing.
    void run_late();

    /// Takes a table's rows out before it is altered: a new DEFAULT may name a row that comes later.
    void lift(const ast::AlterTable& alteration);
    /// Says that the table's file replaces them.
    void discard(const std::string& table) { lifted_.erase(table); }
    void restore();

private:
    struct Seed {
        catalog::SourcePtr source;
        ast::Statement statement;
    };

    struct Lifted {
        std::vector<std::string> columns;
        std::vector<storage::Row> rows;
    };

    [[nodiscard]] bool has_file(const std::string& table) const { return files_.contains("tables/" + table + ".csv"); }

    query::World& world_;
    const Files& files_;
    std::map<std::string, std::vector<Seed>> late_;
    std::map<std::string, Lifted> lifted_;
};

} // namespace rpgdb::exchange
