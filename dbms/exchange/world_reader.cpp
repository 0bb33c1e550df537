#include "dbms/exchange/world_reader.hpp"

#include "dbms/exchange/module_seeds.hpp"
#include "dbms/exchange/numbers.hpp"
#include "dbms/exchange/table_file.hpp"
#include "dbms/exchange/text_file.hpp"
#include "dbms/exchange/zone_text.hpp"
#include "dbms/storage/world_file.hpp"
#include "grammar/overloaded.hpp"
#include "grammar/parser.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rpgdb::exchange {
namespace {

void check_format(std::string_view text) {
    constexpr std::string_view opening = "-- rpgdb world, format ";
    text = text::without_bom(text);
    const std::string_view line = text::trim(take_line(text));
    const auto version = line.starts_with(opening) ? parse_integer<int>(line.substr(opening.size())) : std::nullopt;
    if (!version) {
        throw Error(fmt::format("{} does not say which format the world has", catalog::world_file),
                    fmt::format("its first line should be: {}{}", opening, storage::format_version));
    }
    if (*version > storage::format_version) {
        throw Error(
            fmt::format("this world has format {}, and this rpgdb reads up to {}", *version, storage::format_version),
            "use a newer rpgdb");
    }
}

/// The table that must exist before a definition can run.
const ast::Name* table_needed(const ast::Statement& statement) {
    if (const auto* alteration = std::get_if<ast::AlterTable>(&statement.node)) {
        return &alteration->table;
    }
    const auto* index = std::get_if<ast::CreateIndex>(&statement.node);
    return index == nullptr ? nullptr : &index->table;
}

class WorldReader {
public:
    WorldReader(query::World& world, const Files& files, Reading& reading)
        : world_(world), catalog_(world.catalog()), files_(files), reading_(reading), seeds_(world, files) {}

    void read() {
        const auto find = world_.library.find;
        if (holds_copies(files_)) {
            world_.library.find = [&](const std::string& name) { return seeds_.put_aside(name, find(name)); };
        }
        read_definitions();
        world_.library.find = find;
        for (const auto& [path, content] : on_shelf("tables/")) {
            faults_.attempt({}, [&, &path = path, &content = content] { read_table(path, *content); });
        }
        seeds_.restore();
        for (const auto& [path, content] : on_shelf("lang/")) {
            faults_.attempt({}, [&, &path = path, &content = content] {
                Filling& file = open(path, catalog_.table("translations"), path, *content);
                storage::Row blank = file.writer.defaults();
                blank.front() = subject_of(path);
                fill(file, blank);
            });
        }
        read_art();
        for (const auto& [path, content] : on_shelf("zones/")) {
            faults_.attempt({}, [&, &path = path, &content = content] {
                if (!zones_.emplace(subject_of(path), read_zone(decode(path, *content))).second) {
                    throw Error(path + " differs from another file's name by capitals alone", "remove one");
                }
            });
        }
        faults_.raise();
        place_zones();
        seeds_.run_late();
        if (reading_.before_statements) {
            reading_.before_statements();
        }
        for (const Waiting& each : statements_) {
            reading_.running = each.table;
            world_.run(each.statement, each.source, unused_, each.source->name);
            place_zones();
        }
        reading_.running.clear();
        check_references();
    }

private:
    struct Script {
        catalog::SourcePtr source;
        grammar::Parser parser;
        std::optional<ast::Statement> next;
    };

    struct Waiting {
        catalog::SourcePtr source;
        ast::Statement statement;
        std::string table;
    };

    /// A table's file, kept until its references can be checked.
    struct Filling {
        Filling(query::World& world, const catalog::Table& table, Source file)
            : source(std::move(file)), writer(world, table), sheet(source, catalog::names_of(table.columns)),
              match(sheet, writer.table()) {}

        Source source;
        query::TableWriter writer;
        Sheet sheet;
        ColumnMatch match;
    };

    [[nodiscard]] std::vector<std::pair<std::string, const std::string*>> on_shelf(std::string_view shelf) const {
        std::vector<std::pair<std::string, const std::string*>> found;
        for (auto file = files_.lower_bound(shelf); file != files_.end() && file->first.starts_with(shelf); ++file) {
            found.emplace_back(file->first, &file->second);
        }
        return found;
    }

    /// A file that alters a table of a later file waits for it.
    void read_definitions() {
        auto paths = on_shelf("rules/");
        std::stable_partition(paths.begin(), paths.end(),
                              [](const auto& each) { return each.first != catalog::main_file; });
        paths.emplace(paths.begin(), catalog::world_file, &files_.find(catalog::world_file)->second);
        std::list<Script> scripts;
        for (const auto& [path, content] : paths) {
            const auto source = std::make_shared<const Source>(Source{path, *content});
            Script& script = scripts.emplace_back(Script{source, grammar::Parser(*source)});
            script.next = script.parser.next();
        }
        const auto is_ready = [&](const Script& script) {
            const ast::Name* table = script.next ? table_needed(*script.next) : nullptr;
            return table == nullptr || catalog_.definitions().find(catalog::Definition::Kind::table, table->text);
        };
        while (!scripts.empty()) {
            auto script = std::find_if(scripts.begin(), scripts.end(), is_ready);
            script = script == scripts.end() ? scripts.begin() : script;
            if (script->next) {
                take(script->source, *script->next);
                script->next = script->parser.next();
            } else {
                keep_remark(script->source->name, "", script->parser.rest().text());
                scripts.erase(script);
            }
        }
        if (catalog_.definitions().find(catalog::Definition::Kind::table, "zones") == nullptr) {
            throw Error(fmt::format("{} uses no core module", catalog::world_file), "add: USE core;");
        }
    }

    void keep_remark(const std::string& file, std::string name, std::string_view text) {
        if (!text.empty()) {
            catalog_.definitions().add(file, catalog::Definition::Kind::remark, std::move(name), std::string(text));
        }
    }

    void take(const catalog::SourcePtr& source, const ast::Statement& statement) {
        const auto keep = [&](std::string_view name) {
            const std::string_view text = statement.as_typed.text();
            keep_remark(source->name, std::string(name),
                        std::string(text) + (statement.span.end == statement.as_typed.end ? ";" : ""));
        };
        const auto postpone = [&](const std::string& table) {
            keep(table);
            statements_.push_back({source, statement, table});
        };
        const auto define = [&] { world_.run(statement, source, unused_, source->name); };
        std::visit(Overloaded{[&](const ast::Insert& node) { postpone(node.table.name.text); },
                              [&](const ast::Update& node) { postpone(node.table.name.text); },
                              [&](const ast::Delete& node) { postpone(node.table.name.text); },
                              [&](const ast::Assert& /*node*/) { postpone(""); },
                              [&](const ast::Drop& node) {
                                  const auto* old =
                                      catalog_.definitions().find(catalog::kind_of(node.kind), node.name.text);
                                  reading_.running = dropping_remark;
                                  if (old != nullptr && !old->in_module()) {
                                      throw Error(statement.span, "a world's files drop only what a module defines",
                                                  "remove the definition from " + old->file);
                                  }
                                  define();
                                  keep(std::exchange(reading_.running, {}));
                              },
                              [&](const ast::AlterTable& node) {
                                  seeds_.lift(node);
                                  define();
                              },
                              [&](const auto& /*node*/) {
                                  const auto* creation = std::get_if<ast::CreateTable>(&statement.node);
                                  if (!catalog::defined_by(statement) || (creation != nullptr && creation->select)) {
                                      throw Error(statement.span, "this statement cannot be kept in a world's files",
                                                  "they hold definitions, INSERT, UPDATE, DELETE and ASSERT; "
                                                  "`rpgdb query` runs the rest");
                                  }
                                  define();
                              }},
                   statement.node);
    }

    void read_table(const std::string& path, const std::string& content) {
        const std::string name = subject_of(path);
        const catalog::Table* table = catalog_.find_table(name);
        if (table == nullptr || table->form != catalog::Table::Form::stored || name == "pictures" ||
            name == "translations") {
            const std::string hint = suggest(name, catalog_.definitions().names(catalog::Definition::Kind::table));
            throw Error(fmt::format("{} is the file of no table", path),
                        table != nullptr ? "the map is kept in zones/, pictures in art/, and translations in lang/"
                        : hint.empty()   ? "CREATE the table in rules/, or move the file out and `rpgdb import` it"
                                         : hint);
        }
        Filling& file = open(name, *table, path, content);
        seeds_.discard(name);
        file.writer.clear();
        fill(file, file.writer.defaults());
    }

    Filling& open(const std::string& name, const catalog::Table& table, const std::string& path,
                  const std::string& content) {
        const auto [entry, is_new] = fillings_.try_emplace(name, world_, table, decode(path, content));
        Filling& file = entry->second;
        if (!is_new) {
            throw Error(fmt::format("{} and {} are files of one table", file.source.name, path), "remove one");
        }
        const std::vector<Field>& header = file.sheet.header().fields;
        for (std::size_t field = 0; field < header.size(); ++field) {
            if (!file.match.column_of(field)) {
                const auto meant = nearest(text::lower(header[field].text()), catalog::names_of(table.columns));
                throw Error(header[field].where, fmt::format("{} has no column '{}'", table.name, header[field].text()),
                            meant ? fmt::format("did you mean '{}'?", *meant)
                                  : "remove it, or add it to the table with ALTER TABLE in rules/");
            }
        }
        return file;
    }

    void fill(Filling& file, const storage::Row& blank) {
        for (Record record; file.sheet.next(record, faults_);) {
            try {
                if (storage::Row row = blank; file.match.read(record, row, faults_)) {
                    file.writer.insert(std::move(row), ColumnMatch::tag_of(record));
                }
            } catch (const query::RowError& fault) {
                faults_.add(file.match.placed(fault));
            }
        }
    }

    void read_art() {
        query::TableWriter& writer = world_.writer(catalog_.table("pictures"));
        for (const auto& [path, png] : on_shelf("art/")) {
            storage::Row row = writer.defaults();
            row[0] = subject_of(path);
            row[1] = storage::Blob{*png};
            try {
                world_.connection().run("DELETE FROM pictures WHERE id = ?", std::span(row).first(1));
                writer.insert(std::move(row));
            } catch (const query::RowError& fault) {
                faults_.add(Error(path + ": " + fault.message(), fault.hint()));
            }
        }
    }

    /// Gives their cells to the zones that have a row by now.
    void place_zones() {
        std::erase_if(zones_, [&](const auto& zone) {
            if (!catalog_.has_key("zones", zone.first)) {
                return false;
            }
            world_.atlas().flush();
            world_.atlas().forget();
            world_.connection().run("UPDATE rpgdb_cells SET cells = ? WHERE zone = ?",
                                    {storage::pack_cells(zone.second), zone.first});
            return true;
        });
    }

    void check_references() {
        for (auto& [name, file] : fillings_) {
            for (const query::RowError& fault : file.writer.take_dangling()) {
                faults_.add(file.match.placed(fault));
            }
        }
        // The rows of modules were checked against rows that a file may since have replaced.
        for (const auto& [name, file] : fillings_) {
            for (const catalog::Reference& reference : catalog_.references_to(name)) {
                if (!fillings_.contains(reference.table->name)) {
                    check_column(*reference.table, reference.column, file.source.name);
                }
            }
        }
        for (const auto& [zone, cells] : zones_) {
            faults_.add(Error(fmt::format("zones/{}.txt is the map of no zone", zone),
                              fmt::format("give {} a row in tables/zones.csv", zone)));
        }
        faults_.raise();
    }

    void check_column(const catalog::Table& table, std::size_t column, const std::string& path) {
        for (const storage::Row& row : catalog_.rows(table)) {
            const std::string key = storage::to_text(row[column]);
            if (!key.empty() && !catalog_.has_key(table.columns[column].domain.type.table, key)) {
                faults_.add(
                    Error(fmt::format("{} lacks '{}', which {}.{} names", path, key, table.row_name(row),
                                      table.columns[column].name),
                          fmt::format("add that row, or give {0} a file of its own, tables/{0}.csv", table.name)));
            }
        }
    }

    query::World& world_;
    catalog::Catalog& catalog_;
    const Files& files_;
    Reading& reading_;
    query::Results unused_;
    Faults faults_;
    std::vector<Waiting> statements_;
    ModuleSeeds seeds_;
    std::map<std::string, Filling> fillings_;
    std::map<std::string, storage::Cells> zones_;
};

} // namespace

query::Library with_own_modules(query::Library library, const Files& files) {
    Files modules(files.lower_bound("modules/"), files.lower_bound("modules0"));
    library.find = [modules = std::move(modules), standard = library.find](const std::string& name) {
        const auto own = modules.find(catalog::module_file(name));
        return own == modules.end() ? standard(name) : query::Module{own->second};
    };
    return library;
}

void read_world(query::World& world, const Files& files, Reading& reading) {
    check_format(files.at(std::string(catalog::world_file)));
    WorldReader(world, files, reading).read();
}

bool holds_copies(const Files& files) {
    return files.contains(catalog::module_file("core"));
}

std::string subject_of(std::string_view path) {
    path.remove_prefix(path.rfind('/') + 1);
    return text::lower(path.substr(0, path.rfind('.')));
}

} // namespace rpgdb::exchange
