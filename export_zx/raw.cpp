#include "export_zx/raw.hpp"

#include "export_zx/pictures.hpp"

#include <fmt/core.h>

namespace rpgdb::zx {

namespace {

/// A name as part of a file's name or of a label: all but small Latin letters, digits and `_` become `X` and two
/// hexadecimal digits a byte, so different names stay different.
std::string label_part(std::string_view name) {
    std::string safe;
    for (const char letter : name) {
        const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
        safe += is_plain ? std::string(1, letter) : fmt::format("X{:02X}", static_cast<std::uint8_t>(letter));
    }
    return safe;
}

/// A key as a file's name. Letters of any alphabet stay as they are.
std::string file_part(std::string_view name) {
    std::string safe;
    for (const char letter : name) {
        const bool is_letter = (letter & 0x80) != 0 || (letter >= 'A' && letter <= 'Z');
        safe += is_letter ? std::string(1, letter) : label_part({&letter, 1});
    }
    return safe;
}

/// A byte or a word for each row, whatever the packing in the image.
Bytes column_values(const image::Image& image, const image::ColumnLayout& column) {
    using Width = image::ColumnLayout::Width;
    const bool is_paged = column.place == image::ColumnLayout::Place::paged;
    const Bytes& memory = is_paged ? image.pages : image.ram;
    const std::size_t row_0 = column.address - std::size_t{is_paged ? 0U : image::ram_base};
    Bytes values;
    for (std::size_t row = 1; row <= static_cast<std::size_t>(column.rows); ++row) {
        switch (column.width) {
        case Width::bit: append(values, memory.at(row_0 + row / 8) >> row % 8 & 1); break;
        case Width::byte: append(values, memory.at(row_0 + row)); break;
        case Width::word: append(values, word_at(memory, row_0 + 2 * row), 2); break;
        }
    }
    return values;
}

class RawWriter {
public:
    std::map<std::string, Bytes> files;
    std::string layout = "; The layout of this folder's files, written by rpgdb. Rows count from 1, and 0 is NULL.\n";

    void section(std::string_view comment) { layout += fmt::format("\n; {}\n", comment); }
    void define(const std::string& name, std::size_t value) { layout += fmt::format("{}: equ {}\n", name, value); }

    void add_zones(const std::vector<image::Zone>& zones) {
        section("zones/ID.bin: a byte a cell, at y * zone_side + x; east is +x and north is +y.");
        define("zone_side", image::Zone::side);
        define("zone_size", sizeof(image::Zone::cells));
        define("cell_slot_mask", 7);
        int bit = 3;
        for (const std::string flag : {"marked", "enemy", "landmark", "item", "event"}) {
            define("cell_" + flag + "_bit", bit++);
        }
        section(
            "zones.bin: for each zone, 8 words of terrains by slot, then 9 of zones around it from the south-west.");
        section("encounters/ID.bin: for each encounter of a zone, bytes x and y and a word, its row.");
        define("zone_count", zones.size());
        for (const image::Zone& zone : zones) {
            define("zone_row_" + label_part(zone.id), &zone - zones.data() + 1);
            append(files["zones/" + file_part(zone.id) + ".bin"], zone.cells);
            for (const auto rows :
                 {std::span<const image::Row>(zone.palette), std::span<const image::Row>(zone.around)}) {
                for (const image::Row row : rows) {
                    append(files["zones.bin"], row, 2);
                }
            }
            Bytes& encounters = files["encounters/" + file_part(zone.id) + ".bin"];
            for (const image::Placement& placement : zone.encounters) {
                append(encounters, placement.x | placement.y << 8 | std::size_t{placement.encounter} << 16, 4);
            }
        }
    }

    void add_tables(const image::Image& image) {
        section("tables/TABLE.bin: column after column. Each has its offset, and its width in bytes a row.");
        for (const image::ColumnLayout& column : image.columns) {
            const auto [file, is_new] = files.try_emplace("tables/" + file_part(column.table) + ".bin");
            if (is_new) {
                define("rows_" + label_part(column.table), column.rows);
            }
            const std::string name = label_part(column.table) + "__" + label_part(column.column);
            define("offset_" + name, file->second.size());
            define("width_" + name, column.stride());
            append(file->second, column_values(image, column));
        }
    }

    void add_texts_and_pictures(const image::Image& image) {
        section("texts.bin: in Windows-1251, each ending in 0. font.bin: row r of letter c is at 256 * r + c.");
        define("text_count", image.texts.size());
        const Font font(image.font);
        files["font.bin"] = font.rows();
        Bytes& texts = files["texts.bin"];
        for (const image::Text& text : image.texts) {
            append(texts, font.encode(text));
            append(texts, 0);
        }
        section("pictures/NUMBER.bin: width in bytes, height, then by columns a byte to AND and a byte to OR.");
        define("picture_count", image.pictures.size());
        for (const image::Picture& picture : image.pictures) {
            Bytes& file = files[fmt::format("pictures/{}.bin", &picture - image.pictures.data() + 1)];
            append(file, units_for(picture.width, 8));
            append(file, picture.height);
            for (const auto& column : masked_columns(picture)) {
                for (const MaskedByte byte : column) {
                    append(file, byte.keep | byte.ink << 8, 2);
                }
            }
        }
    }

    void add_runtime(const Game& game) {
        section("runtime.bin, ram.bin and pages.bin: the game as the disk holds it.");
        define("runtime_origin", game.runtime.symbols["origin"]);
        define("runtime_entry", game.runtime.symbols["boot"]);
        define("ram_base", image::ram_base);
        define("page_size", image::page_size);
        define("page_count", game.pages.size() / image::page_size);
        files["runtime.bin"] = game.runtime.code;
        files["ram.bin"] = game.ram;
        files["pages.bin"] = game.pages;
        for (const DiskFile& file : game.files) {
            files["hobeta/" + file.name + ".$" + file.type] = write_hobeta(file);
        }
    }
};

} // namespace

std::map<std::string, Bytes> raw_files(const image::Image& image, const Game& game) {
    RawWriter writer;
    writer.add_zones(image.zones);
    writer.add_tables(image);
    writer.add_texts_and_pictures(image);
    writer.add_runtime(game);
    append(writer.files["layout.inc"], bytes_of(writer.layout));
    Bytes& list = writer.files[raw_list_file];
    for (const auto& [name, content] : writer.files) {
        append(list, bytes_of(name + '\n'));
    }
    return std::move(writer.files);
}

} // namespace rpgdb::zx
