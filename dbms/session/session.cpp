#include "dbms/session/session.hpp"

#include "dbms/exchange/folder_cache.hpp"
#include "dbms/exchange/world_reader.hpp"
#include "dbms/exchange/world_writer.hpp"
#include "dbms/session/equipment.hpp"
#include "dbms/session/game.hpp"
#include "dbms/session/library.hpp"
#include "dbms/storage/files.hpp"
#include "grammar/parser.hpp"
#include "grammar/text.hpp"
#include "schemas/schemas.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::session {
namespace {

constexpr std::string_view main_heading = "-- Your own tables, rules and tests. Those that a command makes come here; "
                                          "any other .rql file in rules/ is read too.\n";
constexpr std::string_view git_attributes =
    "tables/*.csv merge=rpgdb\nlang/*.csv merge=rpgdb\nzones/*.txt merge=rpgdb\n*.rql merge=rpgdb\n";

/// If they do not, they stay in doubt, and each transaction fails but one that mends them: a rule in a folder may
/// name a row that is about to be imported.
bool definitions_hold(query::World& world) {
    try {
        world.check();
        return true;
    } catch (const storage::Interrupted&) {
        throw;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

Session::Session(const std::string& path) {
    if (std::error_code unused; std::filesystem::is_directory(path, unused)) {
        files_ = exchange::read_folder(path);
        const exchange::FolderCache cache(path, files_);
        world_ = std::make_unique<query::World>(exchange::with_own_modules(standard_library(), files_));
        equip();
        if (!cache.fetch(world_->connection())) {
            read(files_);
            if (definitions_hold(*world_)) {
                cache.keep(world_->connection());
            }
        }
        folder_ = path;
    } else {
        world_ = std::make_unique<query::World>(path, standard_library());
        equip();
    }
}

Session::Session(const Sample& sample) {
    exchange::Files files;
    for (const auto& [path, content] : schemas::files_in("worlds/" + sample.name + "/")) {
        if (exchange::is_world_file(path)) {
            files.emplace(path, content);
        }
    }
    if (files.empty()) {
        throw Error(fmt::format("there is no sample world '{}'", sample.name),
                    suggest(sample.name, schemas::world_names()));
    }
    world_ = std::make_unique<query::World>(exchange::with_own_modules(standard_library(), files));
    equip();
    files.emplace(catalog::main_file, main_heading);
    read(files);
    transact(Access::write, [&] { exchange::retire_statements(*world_, exchange::Spent::dropped); });
}

void Session::read(const exchange::Files& files) {
    exchange::Reading reading;
    world_->begin(Access::write);
    exchange::read_world(*world_, files, reading);
    world_->commit();
}

Session::~Session() = default;

void Session::equip() {
    attach_compiler(*world_);
    if (more_equipment != nullptr) {
        more_equipment(*world_);
    }
}

void Session::transact(Access access, const std::function<void()>& work) {
    const std::size_t outside = world_->transactions().size();
    world_->begin(access);
    try {
        if (outside == 0 && access == Access::read) {
            world_->check();
        }
        work();
        if (world_->transactions().size() > outside + 1) {
            throw Error("a BEGIN or a SAVEPOINT was never ended, so nothing has changed", "add COMMIT or ROLLBACK");
        }
        world_->check();
        if (outside == 0 && access == Access::write && !folder_.empty()) {
            write_back();
        }
        world_->commit();
    } catch (const exchange::FolderChanged&) {
        world_->roll_back();
        refresh();
        throw;
    } catch (...) {
        while (world_->transactions().size() > outside) {
            world_->roll_back();
        }
        if (!folder_.empty()) { // Its files may have been at fault from the start.
            world_->doubt_definitions();
        }
        throw;
    }
}

void Session::rehearse(const std::function<void()>& work) {
    transact(Access::read, [&] {
        world_->begin(Access::read);
        work();
        world_->check();
        world_->roll_back();
    });
}

void Session::run(const std::vector<catalog::SourcePtr>& sources, query::Sink& sink) {
    const bool writes = std::any_of(sources.begin(), sources.end(),
                                    [](const catalog::SourcePtr& source) { return grammar::may_write(*source); });
    transact(writes ? Access::write : Access::read, [&] {
        for (const catalog::SourcePtr& source : sources) {
            world_->run(source, sink);
        }
    });
}

query::Result Session::query(std::string rql) {
    query::Results results;
    run({std::make_shared<const Source>(Source{"query", std::move(rql)})}, results);
    return results.all.empty() ? query::Result{} : std::move(results.all.back());
}

bool Session::refresh() {
    if (folder_.empty() || exchange::read_folder(folder_) == files_) {
        return false;
    }
    Session fresh(folder_);
    if (!exchange::copy_database(fresh.world().connection(), world_->connection())) {
        throw Error(folder_ + " has changed, and cannot be read again now", "open it anew");
    }
    files_ = std::move(fresh.files_);
    world_->library = fresh.world().library;
    world_->catalog().forget();
    world_->note_change();
    world_->doubt_definitions();
    return true;
}

void Session::write_back() {
    exchange::Notes notes;
    exchange::Files files = exchange::rewrite_world(*world_, folder_, files_, notes);
    exchange::update_folder(folder_, files_, files);
    files_ = std::move(files);
    std::for_each(notes.begin(), notes.end(), on_note);
}

void Session::print_note(const std::string& note) {
    fmt::print(stderr, "{}\n", text::printable(note));
}

bool is_folder_path(std::string_view path) {
    return !path.ends_with(".rpgdb");
}

void Session::copy_to(const std::string& path) {
    rehearse([&] {
        if (!folder_.empty()) {
            exchange::retire_statements(*world_, exchange::Spent::commented);
        }
        if (is_folder_path(path)) {
            exchange::Files files = exchange::write_world(*world_);
            files[".gitattributes"] = git_attributes;
            exchange::create_folder(path, files);
        } else {
            storage::write_file(path, world_->connection().serialize(), storage::Existing::refuse);
        }
    });
}

} // namespace rpgdb::session
