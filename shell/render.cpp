#include "dbms/compiler/art.hpp"
#include "dbms/exchange/chart.hpp"
#include "dbms/session/session.hpp"
#include "dbms/storage/files.hpp"
#include "grammar/text.hpp"
#include "shell/command.hpp"

#include <fmt/core.h>

namespace rpgdb::shell {
namespace {

struct RenderRequest {
    std::string world;
    std::string output;
    std::string zone;
    std::string highlight;
};

void render(session::Session& session, const RenderRequest& request, bool for_tiled) {
    query::World& world = session.world();
    exchange::Chart chart = exchange::chart_of(world, request.zone);
    if (for_tiled) {
        const std::filesystem::path tileset = std::filesystem::path(request.output).replace_extension(".tiles.png");
        const exchange::TiledExport files = exchange::write_tiled(chart, tileset.filename());
        storage::write_file(tileset, files.tileset);
        storage::write_file(request.output, files.map);
        return;
    }
    if (!request.highlight.empty()) {
        exchange::highlight(chart, world.atlas(), session.query(request.highlight));
    }
    storage::write_file(request.output, exchange::draw_chart(chart, compiler::font_of(world.catalog())));
}

void run_render(const RenderRequest& request) {
    const std::string extension = text::lower(std::filesystem::path(request.output).extension().string());
    if (extension != ".png" && extension != ".tmx") {
        throw WrongUsage(fmt::format("'{}' is not FILE.png or FILE.tmx", request.output));
    }
    if (extension == ".tmx" && !request.highlight.empty()) {
        throw WrongUsage("--highlight is for a PNG");
    }
    session::Session session(request.world);
    session.rehearse([&] { render(session, request, extension == ".tmx"); });
}

} // namespace

Command render_command() {
    auto request = std::make_shared<RenderRequest>();
    return {
        "render",
        "Draw the map as a picture, or write it for Tiled",
        {world_option(request->world),
         {"-o,--output", &request->output, "FILE.png or FILE.tmx", "FILE", true},
         {"--zone", &request->zone, "One zone; the whole grid by default", "ZONE"},
         {"--highlight,-c", &request->highlight, "A query that gives a cell, or zone, x and y, or wx and wy", "RQL"}},
        [request] { run_render(*request); }};
}

} // namespace rpgdb::shell
