#include "dbms/exchange/world_writer.hpp"

#include "dbms/exchange/contents.hpp"
#include "dbms/exchange/folder_cache.hpp"
#include "dbms/exchange/table_file.hpp"
#include "dbms/exchange/text_file.hpp"
#include "dbms/exchange/world_reader.hpp"
#include "dbms/exchange/zone_text.hpp"
#include "grammar/parser.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::exchange {
namespace {

/// What some files hold, without the statements of rules/ and with them.
struct Stages {
    Contents filed;
    Contents whole;
};

bool is_statement(const catalog::Definition& each) {
    return each.kind == catalog::Definition::Kind::remark && !each.name.empty();
}

Stages read_stages(const query::Library& library, const std::string& folder, const Files& files) {
    if (query::World cached(library); FolderCache(folder, files).fetch(cached.connection())) {
        if (const auto& all = cached.catalog().definitions().all();
            std::none_of(all.begin(), all.end(), is_statement)) {
            const Contents contents(cached);
            return {contents, contents};
        }
    }
    query::World world(with_own_modules(library, files));
    Stages stages;
    Reading reading{[&] { stages.filed = Contents(world); }};
    world.begin(query::Access::write);
    read_world(world, files, reading);
    stages.whole = Contents(world);
    return stages;
}

std::string spent_text(const catalog::Definition& remark, Spent spent) {
    const ast::Statement& statement = remark.statement();
    const std::string_view before = std::string_view(remark.text).substr(0, statement.span.begin);
    if (spent == Spent::dropped) { // The comment right above it goes too, and a heading further up stays.
        const std::size_t gap = before.rfind("\n\n");
        return gap == std::string_view::npos || text::trim(before.substr(0, gap)).empty()
                   ? ""
                   : std::string(before.substr(0, gap + 1));
    }
    std::string text(before);
    for (std::string_view rest = std::string_view(remark.text).substr(before.size()); !rest.empty();) {
        text.append("-- ").append(take_line(rest)).append(line_end_of(remark.text));
    }
    return text;
}

/// Gives the files in which something was retired.
template <class Chosen>
Names retire(query::World& world, Spent spent, Chosen is_chosen) {
    Names files;
    Rows changes;
    for (const catalog::Definition& each : world.catalog().definitions().all()) {
        if (is_statement(each) && is_chosen(each.name)) {
            changes.push_back({spent_text(each, spent), each.file, each.text});
            files.insert(each.file);
        }
    }
    for (const storage::Row& change : changes) {
        world.connection().run("UPDATE rpgdb_definitions SET name = '', text = ? WHERE file = ? AND text = ?", change);
    }
    if (!changes.empty()) {
        world.connection().run("DELETE FROM rpgdb_definitions WHERE text = ''");
        world.catalog().definitions().forget();
    }
    return files;
}

class WorldWriter {
public:
    /// With no files before, it writes them all.
    WorldWriter(query::World& world, std::string folder, const Files& before)
        : world_(world), folder_(std::move(folder)), before_(before), now_(world),
          old_(before.empty() ? Stages{} : read_stages(world.library, folder_, before)) {
        for (const auto& [path, content] : before) {
            paths_[path.substr(0, path.find('/') + 1) + subject_of(path)] = path;
        }
    }

    Files write(Notes& notes) {
        for (Names retired_in;;) {
            draft();
            Reading reading;
            Names wrong;
            std::optional<Error> fault;
            try {
                wrong = files_ == before_ && !before_.empty() ? differing_tables(world_, now_, old_.whole)
                                                              : read_back(reading);
            } catch (const storage::Interrupted&) {
                throw;
            } catch (const Error& error) {
                fault = error;
                wrong = {reading.running};
            }
            if (wrong.empty()) {
                if (!retired_in.empty()) {
                    notes.push_back(fmt::format(
                        "Statements in {} would have undone this change. They are comments now, and what they made "
                        "is in tables/ and zones/.",
                        text::join({retired_in.begin(), retired_in.end()})));
                }
                return std::move(files_);
            }
            const std::size_t known = outright_.size();
            outright_.insert(wrong.begin(), wrong.end());
            if (all_outright_ || before_.empty()) {
                throw fault.value_or(Error(fmt::format("a folder cannot hold {} as it is now", *wrong.begin()),
                                           "keep this world in a .rpgdb file"));
            }
            all_outright_ = outright_.size() == known || wrong.contains("");
            retired_in.merge(
                retire(world_, Spent::commented, [&](const std::string& name) { return is_outright(name); }));
            now_.texts = Contents::texts_of(world_);
        }
    }

private:
    /// Then the draft is sure to be right, and a stroke of the shell's brush need not wait for it to be read.
    [[nodiscard]] bool is_only_painted() const {
        const auto& definitions = world_.catalog().definitions().all();
        return !before_.empty() && !unseeded_ && now_.tables == old_.whole.tables && now_.texts == old_.whole.texts &&
               std::none_of(definitions.begin(), definitions.end(), [](const catalog::Definition& each) {
                   const Source remark{each.file, each.kind == catalog::Definition::Kind::remark ? each.text : ""};
                   return grammar::Parser(remark).next().has_value();
               });
    }

    /// Gives the tables that the draft does not hold as they are.
    Names read_back(Reading& reading) {
        if (is_only_painted()) {
            FolderCache(folder_, files_).keep(world_.connection());
            return {};
        }
        query::World copy(with_own_modules(world_.library, files_));
        copy.begin(query::Access::write);
        read_world(copy, files_, reading);
        Names wrong = differing_tables(world_, now_, Contents(copy));
        copy.commit();
        if (wrong.empty() && !folder_.empty()) {
            FolderCache(folder_, files_).keep(copy.connection());
        }
        return wrong;
    }

    /// Whether a table's files are to hold all its rows, and owe nothing to statements.
    [[nodiscard]] bool is_outright(const std::string& table) const {
        return all_outright_ || outright_.contains(table);
    }

    [[nodiscard]] std::string path_of(const std::string& stem, std::string_view extension) const {
        return paths_.contains(stem) ? paths_.at(stem) : stem + std::string(extension);
    }

    void draft() {
        files_ = before_;
        draft_definitions();
        for (const auto& [name, table] : old_.whole.tables) {
            if (!now_.tables.contains(name)) {
                files_.erase(path_of("tables/" + name, ".csv"));
            }
        }
        for (const catalog::Table* table : world_.catalog().tables()) {
            const Rows filed = old_.filed.rows(*table);
            const Rows& now = now_.tables.at(table->name).rows;
            const Rows rows =
                is_outright(table->name) ? now : carried_over(*table, filed, old_.whole.rows(*table), now);
            if (table->name == "pictures") {
                draft_art(filed, rows);
            } else if (table->name == "translations") {
                draft_languages(language_table(*table), filed, rows);
            } else {
                draft_table(*table, filed, rows);
            }
        }
        draft_zones();
    }

    /// Modules are copied all together, as the rows of one that is built in may need those of another.
    void draft_definitions() {
        Files texts = now_.texts;
        for (const auto& [path, text] : old_.whole.texts) {
            texts.try_emplace(path);
        }
        const auto is_changed = [&](const auto& file) {
            const auto old = old_.whole.texts.find(file.first);
            return old == old_.whole.texts.end() || old->second != file.second;
        };
        const bool has_dropped = is_outright(std::string(dropping_remark));
        unseeded_ = has_dropped || std::any_of(texts.begin(), texts.end(), [&](const auto& file) {
                        return file.first.starts_with("modules/") &&
                               (is_changed(file) || (holds_copies(before_) && !before_.contains(file.first)));
                    });
        for (const auto& file : texts) {
            const bool is_copied =
                unseeded_ && file.first.starts_with("modules/") && (has_dropped || !before_.contains(file.first));
            if (is_changed(file) || is_copied) {
                files_[file.first] = file.second;
            }
        }
    }

    void draft_table(const catalog::Table& table, const Rows& filed, const Rows& rows) {
        const std::string path = path_of("tables/" + table.name, ".csv");
        const auto old = old_.whole.tables.find(table.name);
        const bool is_new = old == old_.whole.tables.end();
        if (!before_.contains(path) || is_new) {
            if (is_new || rows != filed || (!rows.empty() && (unseeded_ || is_outright(table.name)))) {
                files_[path] = write_table(table, rows);
            }
            return;
        }
        const std::vector<std::string>& columns = now_.tables.at(table.name).columns;
        if (unseeded_ || is_outright(table.name) || rows != filed || old->second.columns != columns) {
            Names added(columns.begin(), columns.end());
            for (const std::string& column : old->second.columns) {
                added.erase(column);
            }
            files_[path] = added.size() == columns.size()
                               ? write_table(table, rows)
                               : rewrite_table(Source{path, before_.at(path)}, table, rows, added);
        }
    }

    void draft_languages(const catalog::Table& table, const Rows& filed, const Rows& rows) {
        auto gone = by_language(filed);
        for (const auto& [code, texts] : by_language(rows)) {
            const std::string path = path_of("lang/" + code, ".csv");
            const auto old = gone.extract(code);
            if (!before_.contains(path)) {
                files_[path] = write_table(table, texts);
            } else if (!old || old.mapped() != texts) {
                files_[path] = rewrite_table(Source{path, before_.at(path)}, table, texts, {});
            }
        }
        for (const auto& [code, texts] : gone) {
            files_.erase(path_of("lang/" + code, ".csv"));
        }
    }

    void draft_art(const Rows& filed, const Rows& rows) {
        std::map<storage::Value, const storage::Value*> gone;
        for (const storage::Row& row : filed) {
            gone.emplace(row[0], &row[1]);
        }
        for (const storage::Row& row : rows) {
            if (const auto old = gone.extract(row[0]); !old || *old.mapped() != row[1] || unseeded_) {
                files_[path_of("art/" + storage::to_text(row[0]), ".png")] = std::get<storage::Blob>(row[1]).bytes;
            }
        }
        for (const auto& [id, png] : gone) {
            files_.erase(path_of("art/" + storage::to_text(id), ".png"));
        }
    }

    void draft_zones() {
        for (const auto& [zone, cells] : old_.whole.zones) {
            if (!now_.zones.contains(zone)) {
                files_.erase(path_of("zones/" + zone, ".txt"));
            }
        }
        for (const auto& [zone, now] : now_.zones) {
            const std::string path = path_of("zones/" + zone, ".txt");
            const std::string old_text = before_.contains(path) ? before_.at(path) : "";
            const storage::Cells filed = old_text.empty() ? storage::Cells{} : read_zone(Source{path, old_text});
            const storage::Cells whole = old_.whole.cells(zone);
            storage::Cells cells = now;
            for (int i = 0; i < storage::zone_size && !is_outright("geo"); ++i) {
                cells[i] = now[i] == whole[i] ? filed[i] : now[i];
            }
            if (cells != filed || !old_.whole.zones.contains(zone)) {
                files_[path] = write_zone(cells, line_end_of(old_text));
            }
        }
    }

    query::World& world_;
    std::string folder_;
    const Files& before_;
    Contents now_;
    Stages old_;
    /// By "tables/items", the path as the designer spelled it.
    std::map<std::string, std::string> paths_;
    Files files_;
    Names outright_;
    bool all_outright_ = false;
    /// A module's file is written. It has no INSERTs and no pictures, so they need files of their own.
    bool unseeded_ = false;
};

} // namespace

void retire_statements(query::World& world, Spent spent) {
    retire(world, spent, [](const std::string& /*table*/) { return true; });
}

Files write_world(query::World& world) {
    Notes none;
    return WorldWriter(world, "", {}).write(none);
}

Files rewrite_world(query::World& world, const std::string& folder, const Files& before, Notes& notes) {
    return WorldWriter(world, folder, before).write(notes);
}

} // namespace rpgdb::exchange
