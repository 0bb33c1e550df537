// The exporter's files: disks, raw binaries and packed text.
#include "export_zx/packed_text.hpp"
#include "export_zx/raw.hpp"
#include "tests/support/catch.hpp"
#include "tests/z80/draft.hpp"

#include <filesystem>
#include <fstream>

using namespace rpgdb;
using namespace rpgdb::test;

namespace {

/// A folder of the build for one test's files.
std::string fresh_folder(const std::string& name) {
    std::string folder = RPGDB_BINARY_DIR "/tests/" + name;
    std::filesystem::remove_all(folder);
    std::filesystem::create_directory(folder);
    return folder;
}

int run_in(const std::string& folder, const std::string& command) {
    const auto before = std::filesystem::current_path();
    std::filesystem::current_path(folder);
    const int status = std::system(command.c_str());
    std::filesystem::current_path(before);
    return status;
}

void save(const std::string& path, zx::ByteSpan content) {
    std::ofstream(path, std::ios::binary) << zx::chars_of(content);
}

zx::Bytes load(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

} // namespace

TEST_CASE("scl2trd finds the same files in the .scl as the .trd has") {
    Draft draft;
    static_cast<void>(draft.assembler.add_data(image::Bytes(100'000, 7)));
    const zx::Game game = zx::build_game(draft.finish());
    const std::string folder = fresh_folder("scl");
    save(folder + "/game.scl", zx::write_scl(game.files));
    REQUIRE(run_in(folder, "scl2trd game.scl game.trd") == 0);
    CHECK((zx::read_files(zx::read_sectors(load(folder + "/game.trd"))) == game.files));
    CHECK((zx::read_files(zx::write_trd(game.files, game.label)) == game.files));
}

TEST_CASE("The raw export's layout assembles, and leads to the right bytes") {
    Draft draft;
    image::Zone& zone = draft.game.zones.emplace_back();
    zone.id = "../Брод";
    zone.cells.at(41) = 0x25;
    const int flags = draft.allocate(1);
    const int prices = draft.allocate(6);
    zx::store(draft.game.ram, flags - image::ram_base, 0b100, 1);
    zx::store(draft.game.ram, prices + 4 - image::ram_base, 1000, 2);
    using Width = image::ColumnLayout::Width;
    draft.game.columns = {{"items", "rare", 2, {}, Width::bit, static_cast<std::uint32_t>(flags)},
                          {"items", "price", 2, {}, Width::word, static_cast<std::uint32_t>(prices)}};
    const image::Image game = draft.finish();
    const auto files = zx::raw_files(game, zx::build_game(game));
    CHECK(files.at("zones/X2EX2EX2FБрод.bin") == zx::Bytes(zone.cells.begin(), zone.cells.end()));
    CHECK(files.at("tables/items.bin") == zx::Bytes{0, 1, 0, 0, 0xE8, 0x03});

    const std::string folder = fresh_folder("raw");
    save(folder + "/layout.inc", files.at("layout.inc"));
    save(folder + "/own.asm", zx::bytes_of(" .include \"layout.inc\"\n"
                                           " .byte rows_items, offset_items__price, width_items__price, zone_side\n"));
    REQUIRE(run_in(folder,
                   "z80-unknown-coff-as own.asm -o own.o && z80-unknown-coff-objcopy -O binary own.o own.bin") == 0);
    CHECK(load(folder + "/own.bin") == zx::Bytes{2, 2, 2, 40});
}

TEST_CASE("Each packed string decodes alone") {
    std::vector<zx::Bytes> strings(3);
    zx::append(strings[1], zx::bytes_of("the theme of the thane, then the other"));
    strings[2].assign(1000, 'a');
    const zx::PackedText packed = zx::pack_text(strings);
    const zx::PackedGroup& group = packed.groups.at(0);
    for (std::size_t i = 0; i < strings.size(); ++i) {
        CHECK(packed.dictionary.unpack(zx::ByteSpan(group.bytes).subspan(group.starts[i])) == strings[i]);
    }
    CHECK(group.bytes.size() < 100);
}
