#include "dbms/exchange/import.hpp"

#include "dbms/compiler/art.hpp"
#include "dbms/exchange/canvas.hpp"
#include "dbms/exchange/upsert.hpp"

#include <fmt/core.h>

namespace rpgdb::exchange {
namespace {

std::string screen_as_png(std::string_view screen, Notes& notes) {
    constexpr int attributes = 6144;
    Canvas canvas(256, 192, black);
    bool flashes = false;
    for (int y = 0; y < canvas.height(); ++y) {
        for (int x = 0; x < canvas.width(); ++x) {
            const int attribute = static_cast<std::uint8_t>(screen[attributes + y / 8 * 32 + x / 8]);
            const bool is_ink = (screen[y / 64 * 2048 + y % 8 * 256 + y / 8 % 8 * 32 + x / 8] & 0x80 >> x % 8) != 0;
            const auto level = [&](int bit) -> std::uint8_t {
                return (attribute & bit << (is_ink ? 0 : 3)) == 0 ? 0 : (attribute & 0x40) != 0 ? 255 : 215;
            };
            canvas.fill({x, y}, {1, 1}, {level(2), level(4), level(1)});
            flashes = flashes || (attribute & 0x80) != 0;
        }
    }
    if (flashes) {
        notes.emplace_back("FLASH is left out: a picture stands still");
    }
    return canvas.png();
}

} // namespace

void import_picture(query::World& world, const std::string& file, std::string bytes, const std::string& id,
                    ImportReport& report) {
    if (bytes.size() == image::screen_size && !bytes.starts_with("\x89PNG")) {
        bytes = screen_as_png(bytes, report.notes);
    } else if (!bytes.starts_with("\x89PNG")) {
        throw Error(fmt::format("{} is not a PNG, and has {} where a .scr has {}", file, counted(bytes.size(), "byte"),
                                image::screen_size));
    }
    const std::string key = key_from(id, "pictures");
    const catalog::Table& game = world.catalog().table("game");
    compiler::PictureUse use = compiler::PictureUse::any;
    for (const storage::Row& settings : world.catalog().rows(game)) {
        const auto names_it = [&](const char* column) {
            return settings[game.column({column})] == storage::Value(key);
        };
        use = names_it("font")                            ? compiler::PictureUse::font
              : names_it("cover") || names_it("backdrop") ? compiler::PictureUse::screen
                                                          : use;
    }
    compiler::check_picture(file, bytes, use);

    Faults faults;
    Upsert upsert(world, world.catalog().table("pictures"), report, faults, [](const Error& fault) { return fault; });
    storage::Row row = upsert.defaults();
    row[0] = key;
    const bool is_new = upsert.find(row) == nullptr;
    row[1] = storage::Blob{std::move(bytes)};
    upsert.put(std::move(row), 0);
    upsert.finish();
    report.notes.push_back(
        fmt::format("pictures[{}] is {}", key, is_new ? "new; a row or a rule must name it" : "replaced"));
}

} // namespace rpgdb::exchange
