#include "dbms/exchange/import.hpp"

#include "dbms/exchange/text_file.hpp"
#include "dbms/session/language.hpp"
#include "dbms/storage/files.hpp"
#include "grammar/text.hpp"
#include "shell/batch.hpp"

#include <fmt/core.h>

namespace rpgdb::shell {
namespace {

struct ImportRequest {
    std::string world;
    std::vector<std::string> files;
    std::string table;
    std::string zone;
    std::string picture;
    std::string language;
    std::string encoding;
    std::vector<std::string> renames;
    std::vector<std::string> tiles;
    bool dry_run = false;
    Batch batch;
};

exchange::MapFile read_text_map(const Source& source, const std::string& extension) {
    const std::string_view start = text::trim(text::without_bom(source.text).substr(0, 100));
    const bool is_tiled = extension == ".tmx" || extension == ".tmj" || extension == ".json" ||
                          start.starts_with("<?xml") || start.starts_with("<map");
    return is_tiled ? exchange::read_tiled(source) : exchange::read_grid(source);
}

void import_file(query::World& world, const ImportRequest& request, const std::string& file,
                 exchange::ImportReport& report) {
    const std::filesystem::path path(file);
    const std::string extension = text::lower(path.extension().string());
    std::string bytes = file == "-" ? storage::read_input() : storage::read_file(path);
    if (request.table == "pictures" || !request.picture.empty() || extension == ".png" || extension == ".scr") {
        if (!request.zone.empty() || (!request.table.empty() && request.table != "pictures")) {
            throw WrongUsage("a picture goes --into pictures; --as gives its key");
        }
        exchange::import_picture(world, file, std::move(bytes),
                                 request.picture.empty() ? path.stem().string() : request.picture, report);
    } else if (!request.language.empty()) {
        exchange::import_table(
            world, exchange::decode(file, std::move(bytes), request.encoding),
            {"translations", request.renames, {{"lang", session::Language(world, request.language).code()}}}, report);
    } else if (!request.table.empty()) {
        exchange::import_table(world, exchange::decode(file, std::move(bytes), request.encoding),
                               {request.table, request.renames}, report);
    } else if (extension == ".bin" || extension == ".raw") {
        exchange::import_map(world, exchange::read_raw_zone(file, bytes), request.zone, request.tiles, report);
    } else if (!request.zone.empty() || extension == ".tmx" || extension == ".tmj") {
        const Source source = exchange::decode(file, std::move(bytes), request.encoding);
        exchange::import_map(world, read_text_map(source, extension), request.zone, request.tiles, report);
    } else {
        throw WrongUsage(fmt::format("say where {} goes: --into TABLE, or --zone ZONE", file));
    }
}

void require_pairs(const std::vector<std::string>& pairs, std::string_view usage) {
    for (const std::string& pair : pairs) {
        if (const std::size_t equals = pair.rfind('='); equals == std::string::npos || equals == 0) {
            throw WrongUsage(fmt::format("{}, not '{}'", usage, pair));
        }
    }
}

void run_import(const ImportRequest& request) {
    if (!request.table.empty() && (!request.zone.empty() || !request.tiles.empty())) {
        throw WrongUsage("--into is for tables and pictures, and --zone and --tile are for maps");
    }
    require_pairs(request.tiles, "--tile takes ID=TERRAIN");
    require_pairs(request.renames, "--column takes HEADER=COLUMN");
    session::Session session(request.world);
    exchange::ImportReport report;
    const auto import_all = [&] {
        for (const std::string& file : request.files) {
            import_file(session.world(), request, file, report);
        }
    };
    if (request.dry_run) {
        report.changes = {query::text_headings({"change", "what", "before", "after"})};
        session.rehearse(import_all);
        request.batch.print(*report.changes);
        report.notes.emplace_back("This was a dry run; nothing has changed.");
    } else {
        session.transact(session::Access::write, import_all);
    }
    for (const std::string& note : report.notes) {
        session.on_note(note);
    }
}

} // namespace

Command import_command() {
    auto request = std::make_shared<ImportRequest>();
    return {"import",
            "Bring in tables (CSV, TSV), maps (Tiled, text, raw) or pictures (PNG, SCR)",
            {world_option(request->world),
             {.names = "FILE", .target = &request->files, .help = "All are imported, or none", .required = true},
             {"--into", &request->table, "The table for the rows; it is made if there is none", "TABLE"},
             {"--column", &request->renames, "For a header that is not its column's name", "HEADER=COLUMN"},
             {"--zone", &request->zone, "The zone for the map's south-west corner", "ZONE"},
             {"--tile", &request->tiles, "ID is 5, 5-9, TILESET:5, a glyph, or 'other'", "ID=TERRAIN"},
             {"--as", &request->picture, "The picture's key; the file's name by default", "KEY"},
             {"--lang", &request->language, "The language of a file of translations", "CODE"},
             {"--encoding", &request->encoding, "Such as cp1251 or cp866; UTF-8 by default", "NAME"},
             {"--dry-run", &request->dry_run, "List what would change, and change nothing"},
             request->batch.format_option()},
            [request] { run_import(*request); }};
}

} // namespace rpgdb::shell
