#include "dbms/exchange/merge.hpp"

#include "dbms/exchange/text_file.hpp"
#include "dbms/exchange/values.hpp"
#include "dbms/exchange/world_reader.hpp"
#include "dbms/exchange/zone_text.hpp"
#include "dbms/session/session.hpp"
#include "dbms/storage/files.hpp"
#include "grammar/text.hpp"
#include "shell/command.hpp"

#include <fmt/core.h>

namespace rpgdb::shell {
namespace {

struct MergeRequest {
    std::string base;
    std::string ours;
    std::string theirs;
    std::string path;
};

/// As the world in the working tree defines it. Nothing if only the other branch has the table, or no world is there.
std::optional<exchange::TableShape> shape_at(const std::filesystem::path& path) {
    if (path.parent_path().filename() == "lang") {
        return exchange::TableShape{{"source"}};
    }
    try {
        session::Session session(path.parent_path().parent_path() / ".");
        const catalog::Table& table = session.world().catalog().table(exchange::subject_of(path.string()));
        exchange::TableShape shape{.single_row = table.single_row};
        for (const std::size_t column : table.key) {
            shape.key.push_back(table.columns[column].name);
        }
        for (const catalog::Column& column : table.columns) {
            shape.defaults[column.name] =
                storage::is_null(column.default_value)
                    ? std::nullopt
                    : std::optional(exchange::spell_value(column.default_value, column.domain.type));
        }
        return shape;
    } catch (const Error&) {
        return std::nullopt;
    }
}

exchange::Merged merge(const exchange::Versions& versions, const std::string& path) {
    const std::vector<std::string_view> lines = exchange::grid_lines(versions.ours);
    const bool looks_like_zone =
        !lines.empty() && lines.front().find_first_not_of(exchange::zone_glyphs) == std::string::npos;
    if (path.empty() ? looks_like_zone : path.ends_with(".txt")) {
        return exchange::merge_zones(versions);
    }
    if (path.ends_with(".rql")) {
        return exchange::merge_scripts(versions);
    }
    return exchange::merge_tables(versions, path.empty() ? std::nullopt : shape_at(path));
}

void run_merge(const MergeRequest& request) {
    const std::string name = request.path.empty() ? request.ours : request.path;
    const auto read = [&](const std::string& file, std::string_view side) {
        return Source{fmt::format("{} ({})", name, side), storage::read_file(file)};
    };
    const exchange::Versions versions{read(request.base, "base"), read(request.ours, "ours"),
                                      read(request.theirs, "theirs")};
    exchange::Merged merged;
    try {
        merged = merge(versions, request.path);
    } catch (const Error&) { // Git shows what is left in OURS, so their work must not be missing from it.
        storage::write_file(request.ours, exchange::mark_clash(versions.ours.text, versions.theirs.text,
                                                               exchange::line_end_of(versions.ours.text)));
        throw;
    }
    storage::write_file(request.ours, merged.text);
    for (const std::string& clash : merged.clashes) {
        fmt::print(stderr, "{}: {}\n", text::printable(name), text::printable(clash));
    }
    if (!merged.clashes.empty()) {
        throw Failed();
    }
}

} // namespace

Command merge_command() {
    auto request = std::make_shared<MergeRequest>();
    return {"merge",
            "Merge a world's file by cell, by key and column, or by definition: a driver for git",
            {{.names = "BASE", .target = &request->base, .help = "The common ancestor (git's %O)", .required = true},
             {.names = "OURS", .target = &request->ours, .help = "Gets the result (%A)", .required = true},
             {.names = "THEIRS", .target = &request->theirs, .help = "The other side (%B)", .required = true},
             {"PATH", &request->path, "The file's place in its world, which tells its key (%P)"}},
            [request] { run_merge(*request); }};
}

} // namespace rpgdb::shell
