// What each writer writes, its reader reads back unchanged, for seeded random content.
#include "dbms/exchange/chart.hpp"
#include "dbms/exchange/contents.hpp"
#include "dbms/exchange/csv.hpp"
#include "dbms/exchange/formats.hpp"
#include "dbms/exchange/import.hpp"
#include "dbms/exchange/zone_text.hpp"
#include "dbms/session/game.hpp"
#include "dbms/session/session.hpp"
#include "export_zx/game.hpp"
#include "export_zx/saves.hpp"
#include "grammar/parser.hpp"
#include "grammar/text.hpp"
#include "schemas/schemas.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/system.hpp"

#include <fmt/core.h>

#include <random>

namespace rpgdb::test {
namespace {

class Chance {
public:
    std::size_t below(std::size_t count) { return random_() % count; }

    /// Of pieces that mean something to CSV, XML, SQL or a spreadsheet.
    std::string text() {
        static const std::vector<std::string> pieces{
            "a", "Я", "🐺",  " ", ",",     ";", "\t", "\n",   "\"",     "'", "=",     "-", "+",  "@",  "#",
            "1", ".", "\\", "<", "&amp;", "{", "--", "NULL", "\u00A0", "%", "false", "|", "/*", "0x", "\uFEFF"};
        std::string result;
        for (std::size_t count = below(5); count > 0; --count) {
            result += pieces[below(pieces.size())];
        }
        return result;
    }

    std::string text_or_null() { return below(8) == 0 ? "NULL" : text::quote(text()); }

    zx::Bytes bytes(std::size_t count) {
        zx::Bytes result(count);
        std::generate(result.begin(), result.end(), [&] { return static_cast<std::uint8_t>(random_()); });
        return result;
    }

private:
    std::mt19937 random_{1982};
};

constexpr const char* things_table = "CREATE TABLE things (id KEY, note TEXT, amount INT, share REAL, lit BOOL)";

void add_things(session::Session& session, Chance& chance) {
    session.query(things_table);
    std::vector<std::string> rows(300);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i] = fmt::format("(t{}, {}, {}, {} / 7e{}, {})", i, chance.text_or_null(),
                              static_cast<int>(chance.below(2000)) - 1000, chance.below(100000), chance.below(30),
                              std::array{"true", "false", "NULL"}.at(chance.below(3)));
    }
    session.query("INSERT INTO things VALUES " + text::join(rows));
}

void paint_at_random(session::Session& session) {
    session.query(R"(
        INSERT INTO zones (id, gx, gy) VALUES (b1, 1, 0), (west, -1, 1);
        UPDATE geo SET marked = noise(wy, wx) > 0.7, terrain = CASE floor(noise(wx, wy) * 8) WHEN 0 THEN road
            WHEN 1 THEN forest WHEN 2 THEN swamp WHEN 3 THEN water WHEN 4 THEN wall WHEN 5 THEN floor ELSE plain END)");
}

void play_at_random(machine::Machine& machine, Chance& chance, int inputs) {
    using Kind = machine::Input::Kind;
    while (inputs-- > 0) {
        const machine::Question& asked = machine.question();
        const int value = asked.low + static_cast<int>(chance.below(std::max(asked.high - asked.low, 0) + 1));
        for (const Kind kind : {inputs % 4 == 0 ? Kind::cancel : Kind::pick, Kind::command, Kind::number}) {
            if (machine.accepts({kind, value})) {
                machine.give({kind, value});
                break;
            }
        }
    }
}

} // namespace

TEST_CASE("fields of CSV come back as they were, in each dialect") {
    Chance chance;
    for (int turn = 0; turn < 3000; ++turn) {
        const exchange::Dialect dialect{",;\t"[turn % 3], turn % 2 == 0 ? "\n" : "\r\n", false, false};
        std::vector<std::optional<std::string>> fields(2 + chance.below(3));
        exchange::CsvWriter writer(dialect);
        for (std::optional<std::string>& field : fields) {
            writer.add(field = chance.below(6) == 0 ? std::nullopt : std::optional(chance.text()));
        }
        const Source line{"line", writer.end_line()};
        INFO(line.text);
        exchange::CsvReader reader(line, line.text, dialect.separator);
        exchange::Record record;
        REQUIRE(reader.next(record));
        REQUIRE(std::equal(fields.begin(), fields.end(), record.fields.begin(), record.fields.end(),
                           [](const auto& field, const exchange::Field& read) { return field == read.content; }));
        REQUIRE(!reader.next(record));
    }
}

TEST_CASE("a table that is printed as CSV imports as the same rows") {
    Chance chance;
    session::Session session(session::Sample{"empty"});
    add_things(session, chance);
    const std::vector<storage::Row> rows = session.query("SELECT * FROM things").rows;
    Source file{"things.csv"};
    session.run({std::make_shared<const Source>(Source{"query", "SELECT * FROM things; DELETE FROM things"})},
                *exchange::formatter("csv", [&](std::string_view text) { file.text += text; }));
    exchange::ImportReport report;
    session.transact(query::Access::write, [&] { import_table(session.world(), file, {"things"}, report); });
    CHECK((session.query("SELECT * FROM things").rows == rows));
}

TEST_CASE("a zone's text comes back as the same cells, whatever its line ends") {
    Chance chance;
    for (const char* line_end : {"\n", "\r\n", "\r"}) {
        storage::Cells cells{};
        std::generate(cells.begin(), cells.end(), [&] { return static_cast<std::uint8_t>(chance.below(16)); });
        CHECK(exchange::read_zone({"zone", exchange::write_zone(cells, line_end)}) == cells);
        CHECK(exchange::read_zone({"zone", "\uFEFF" + exchange::write_zone(cells, line_end) + line_end}) == cells);
    }
}

TEST_CASE("a world is the same after it has been a folder and then a file") {
    Chance chance;
    session::Session session(session::Sample{"empty"});
    add_things(session, chance);
    paint_at_random(session);
    const Scratch scratch;
    session.copy_to(scratch / "folder");
    session::Session(scratch / "folder").copy_to(scratch / "file.rpgdb");
    session::Session copy(scratch / "file.rpgdb");
    const exchange::Contents before(session.world(), std::nullopt);
    const exchange::Contents after(copy.world(), std::nullopt);
    CHECK((before.tables == after.tables));
    CHECK((before.zones == after.zones));
}

TEST_CASE("a map that is written for Tiled restores its cells and encounters") {
    Chance chance;
    session::Session session(session::Sample{"empty"});
    paint_at_random(session);
    std::vector<std::string> rows(200);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i] = fmt::format("(e{}, {}, {}, {}, {}, {}, {})", i, std::array{"a1", "b1", "west"}.at(chance.below(3)),
                              chance.below(40), chance.below(40), std::array{"landmark", "event"}.at(chance.below(2)),
                              chance.below(4) == 0, chance.text_or_null());
    }
    session.query("INSERT INTO encounters (id, zone, x, y, kind, hidden, text) VALUES " + text::join(rows));
    const exchange::Contents before(session.world(), std::nullopt);
    const Source map{"map.tmx", write_tiled(exchange::chart_of(session.world(), ""), "tiles.png").map};
    session.query("DELETE FROM encounters; UPDATE geo SET terrain = mountain, marked = NOT marked");
    exchange::ImportReport report;
    session.transact(query::Access::write,
                     [&] { import_map(session.world(), exchange::read_tiled(map), "", {}, report); });
    const exchange::Contents after(session.world(), std::nullopt);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto spelt = [&](const exchange::Contents& contents) {
            return text::join(contents.tables.at("encounters").rows.at(i), ", ", storage::to_literal);
        };
        CHECK(spelt(before) == spelt(after));
    }
    CHECK((before.zones == after.zones));
}

TEST_CASE("files come back from a .trd, from one that is trimmed, and from an .scl") {
    Chance chance;
    for (int turn = 0; turn < 10; ++turn) {
        std::vector<zx::DiskFile> files(1 + chance.below(9));
        std::size_t used = zx::sectors_per_track * zx::sector_size;
        for (zx::DiskFile& file : files) {
            file = zx::code_file(fmt::format("f {}", chance.below(1000000)), chance.below(0x10000),
                                 chance.bytes(std::array{0, 1, 256, 257, 9000, 255 * 256}.at(chance.below(6))));
            used += file.body.size();
        }
        const zx::Bytes trd = zx::write_trd(files, "label");
        CHECK((zx::read_files(zx::read_sectors(trd)) == files));
        CHECK((zx::read_files(zx::read_sectors(zx::ByteSpan(trd).first(used))) == files));
        CHECK((zx::read_files(zx::read_sectors(zx::write_scl(files))) == files));
    }
}

TEST_CASE("a game comes back from a save file and from a disk's slot, and a damaged file is refused") {
    Chance chance;
    session::Session session(session::Sample{GENERATE("manor", "wilds")});
    session::Game game(session.world(), 1, machine::Audience::reader, {});
    const session::Save fresh = session::new_game(session.world().catalog(), game.machine().image());
    zx::Bytes disk = zx::write_scl(zx::build_game(game.machine().image(), {.saves = {fresh.names}}).files);
    for (int turn = 0; turn < 12; ++turn) {
        play_at_random(game.machine(), chance, 40);
        const session::Save save = game.save();
        std::string file = encode_save(save);
        const session::CarriedSave carried = carry_over(session::decode_save(file, "file"), fresh);
        CHECK(carried.report.empty());
        CHECK((carried.state == save.state));

        const int slot = static_cast<int>(chance.below(image::save_slots));
        disk = zx::with_save(disk, slot + 1, save.state);
        CHECK((zx::read_saves(disk).states.at(slot) == save.state));

        CHECK_THROWS_AS(session::decode_save(file.substr(0, chance.below(file.size())), "file"), Error);
        file[chance.below(file.size())] ^= '\xFF';
        CHECK_THROWS_AS(session::decode_save(file, "file"), Error);
    }
}

TEST_CASE("a text or a name that is spelt as RQL is read as the same") {
    Chance chance;
    for (int turn = 0; turn < 2000; ++turn) {
        const std::string words = text::lower(chance.text()) + (turn % 2 == 0 ? "" : "n");
        const std::string name = words.empty() ? "from" : words;
        const Source source{"spelt", fmt::format("SELECT {} AS {}", text::quote(words), grammar::spell_name(name))};
        INFO(source.text);
        const ast::Statement statement = grammar::Parser(source).next().value();
        const ast::SelectItem& item = std::get<ast::Query>(statement.node).select->arms.at(0).items.at(0);
        REQUIRE(std::get<ast::Text>(item.expr->node).value == words);
        REQUIRE(item.alias.text == name);
    }
}

TEST_CASE("RQL is its statements as they were typed, or after a slip is refused at a place") {
    Chance chance;
    for (const auto& [path, content] : schemas::files_in("")) {
        for (int slips = 0; slips < 6 && path.ends_with(".rql"); ++slips) {
            Source source{"slipped", std::string(content)};
            source.text.replace(chance.below(content.size()), slips, slips == 0 ? "" : chance.text());
            INFO(path);
            std::string typed;
            try {
                grammar::Parser parser(source);
                while (const auto statement = parser.next()) {
                    typed += statement->as_typed.text();
                }
                CHECK((typed.append(parser.rest().text()) == source.text));
            } catch (const Error& error) {
                CHECK((slips > 0 && std::string_view(error.what()).starts_with("slipped:")));
            }
        }
    }
}

} // namespace rpgdb::test
