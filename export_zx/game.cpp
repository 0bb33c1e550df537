#include "export_zx/game.hpp"

#include "dbms/image/dice.hpp"
#include "export_zx/host_notes.hpp"
#include "export_zx/keys.hpp"
#include "export_zx/loader.hpp"
#include "export_zx/packed_text.hpp"
#include "export_zx/pictures.hpp"
#include "export_zx/zones.hpp"

#include <algorithm>

namespace rpgdb::zx {

namespace {

constexpr std::size_t directory_entry_size = 4;
constexpr std::size_t page_file_size = 128 * sector_size;

std::size_t column_size(const image::ColumnLayout& column) {
    switch (column.width) {
    case image::ColumnLayout::Width::bit: return column.rows / 8 + 1;
    case image::ColumnLayout::Width::byte: return column.rows;
    case image::ColumnLayout::Width::word: break;
    }
    return std::size_t{2} * column.rows;
}

/// Shares `total` bytes between the tables that have columns in a place, and `rest`.
void add_tables(Space& space, const image::Image& image, image::ColumnLayout::Place place, std::size_t total,
                const std::string& prefix, const std::string& rest) {
    std::map<std::string, std::size_t> tables;
    for (const image::ColumnLayout& column : image.columns) {
        if (column.place == place) {
            const std::size_t size = std::min(column_size(column), total);
            tables[column.table] += size;
            total -= size;
        }
    }
    for (const auto& [table, size] : tables) {
        space.consumers.push_back({prefix + table, size});
    }
    space.consumers.push_back({rest, total});
}

std::string disk_label(const std::string& title) {
    std::string label;
    std::ranges::copy_if(title, std::back_inserter(label), [](char letter) { return letter > ' ' && letter <= '~'; });
    return label.empty() ? "rpgdb" : label;
}

class GameBuilder {
public:
    GameBuilder(const image::Image& image, const Options& options)
        : image_(image), options_(options), font_(image.font), game_{runtime_128k(), image.ram, image.pages} {}

    Game build() && {
        lay_out_ram();
        lay_out_pages();
        lay_out_pool();
        describe_rules();
        make_files();
        game_.label = disk_label(image_.title);
        return std::move(game_);
    }

private:
    [[nodiscard]] std::size_t symbol(std::string_view name) const { return game_.runtime.symbols[name]; }

    void lay_out_ram() {
        using Place = image::ColumnLayout::Place;
        Space& ram = game_.budget.ram = {"RAM", symbol("origin") - image::ram_base};
        add_tables(ram, image_, Place::state, image_.state_size, "state of ", "map edits and dice");
        add_tables(ram, image_, Place::resident, image_.ram.size() - image_.state_size, "", "other constants");
        ram.consumers.push_back({"variables", image_.scratch_size});
        game_.runtime.patch("game_checkpoint", image::ram_base + ram.used(), 2);
        ram.consumers.push_back({"checkpoint", image_.state_size});
        require_fit(ram, "a column that rules write counts twice: give it a range within 0..255, or use fewer rows");
        store(game_.ram, image::generator_address - image::ram_base,
              options_.seed ? image::generator_for(*options_.seed) : 0, 4);
    }

    /// What each step needs comes first, since the first pages are those that stay in the pool.
    void lay_out_pages() {
        Bytes& pages = game_.pages;
        Space& banks = game_.budget.banks = {"banks"};
        const auto charge = [&](const std::string& name) {
            banks.consumers.push_back({name, pages.size() - banks.used()});
        };
        add_tables(banks, image_, image::ColumnLayout::Place::paged, pages.size(), "", "rules");

        const std::size_t picture_directory = add_directory("game_pictures", image_.pictures.size());
        const auto add_pictures = [&](bool rare) {
            for (std::size_t i = 0; i < image_.pictures.size(); ++i) {
                if (image_.pictures[i].is_rare == rare) {
                    const std::size_t start = append_picture(pages, image_.pictures[i], game_.runtime.symbols);
                    store(pages, picture_directory + i * directory_entry_size, start, 3);
                }
            }
        };
        add_pictures(false);
        charge("pictures");

        const std::size_t first_zone = append_zones(pages, image_.zones, game_.runtime.symbols);
        game_.runtime.patch("game_zones", first_zone - symbol("zone_header_size"), 3);
        charge("zones");

        add_texts();
        charge("text");
        walking_pages_ = units_for(pages.size(), image::page_size);

        game_.runtime.patch("game_backdrop", pages.size(), 3);
        append(pages, pack_screen(image_.backdrop.empty() ? plain_backdrop() : image_.backdrop, symbol("screen")));
        // A stream maps the byte after the one that it gives.
        append(pages, 0);
        charge("backdrop");

        add_pictures(true);
        charge("rare pictures");
        pages.resize(round_up(pages.size(), image::page_size));
    }

    std::size_t add_directory(std::string_view field, std::size_t entries) {
        const std::size_t start = round_up(game_.pages.size(), directory_entry_size);
        game_.pages.resize(start + entries * directory_entry_size);
        game_.runtime.patch(field, start - directory_entry_size, 3);
        return start;
    }

    void add_texts() {
        std::vector<Bytes> strings;
        strings.reserve(image_.texts.size());
        for (const image::Text& text : image_.texts) {
            strings.push_back(font_.encode(text));
        }
        const PackedText packed = pack_text(strings);
        std::size_t entry = add_directory("game_texts", strings.size());
        for (const Bytes& string : packed.strings) {
            store(game_.pages, entry, game_.pages.size(), 3);
            entry += directory_entry_size;
            append(game_.pages, string);
            append(game_.pages, 0);
        }
        game_.runtime.patch("pairs", packed.pairs);
        game_.runtime.patch("font", font_.rows());
    }

    /// A slot's name is the high byte of its address, plus its bank.
    void lay_out_pool() {
        constexpr std::size_t bank_window = 0xC000;
        Bytes slots;
        // The banks that the ULA never slows come first.
        for (const int bank : {0, 4, 6, 1, 3, 7}) {
            for (std::size_t address = bank_window; address <= 0xFFFF; address += image::page_size) {
                append(slots, address / 256 + bank);
            }
        }
        for (std::size_t address = round_up(image::ram_base + game_.budget.ram.used(), image::page_size);
             address + image::page_size <= symbol("origin"); address += image::page_size) {
            append(slots, address / 256);
        }
        slots.resize(std::clamp(options_.pool_limit.value_or(slots.size()), smallest_pool, slots.size()));
        game_.budget.banks.capacity = slots.size() * image::page_size;

        slots.resize(std::min(slots.size(), game_.pages.size() / image::page_size));
        game_.runtime.patch("game_slots", slots);
        game_.runtime.patch("game_slot_count", slots.size(), 1);
        // If all that walking needs can stay for good, the other pages take turns in the slots that are left.
        constexpr std::size_t fewest_turning_slots = 4;
        const std::size_t most = (slots.size() - std::min(slots.size(), smallest_pool)) * 2 / 3;
        game_.runtime.patch("game_pinned",
                            walking_pages_ + fewest_turning_slots <= slots.size() ? walking_pages_ : most, 1);
    }

    void describe_rules() {
        Runtime& runtime = game_.runtime;
        runtime.patch("game_start", static_cast<std::size_t>(image_.start), 3);
        runtime.patch("game_resume", static_cast<std::size_t>(image_.resume), 3);
        runtime.patch("game_state_size", image_.state_size, 2);
        runtime.patch("game_fuel", image::fuel, 2);
        runtime.patch("game_edits", image_.edits.capacity, 1);
        runtime.patch("game_verbs", verbs_by_key(image_.verbs));
    }

    void make_files() {
        std::vector<DiskFile> data;
        const auto add = [&](std::size_t address, ByteSpan content) {
            data.push_back(code_file(std::string("rpgdata") + static_cast<char>('A' + data.size()), address, content));
        };
        add(symbol("screen"), image_.cover.empty() ? plain_cover(image_.title, font_) : image_.cover);
        add(image::ram_base, game_.ram);
        game_.runtime.patch("game_ram_sectors", data.back().body.size() / sector_size, 1);
        for (std::size_t at = 0; at < game_.pages.size(); at += page_file_size) {
            add(0, ByteSpan(game_.pages).subspan(at, std::min(page_file_size, game_.pages.size() - at)));
        }
        game_.runtime.patch("game_files", data.size(), 1);

        const DiskFile program = code_file("rpgdb", symbol("origin"), game_.runtime.code);
        game_.files = {loader_for(program, game_.runtime.symbols["boot"]), program};
        Space& disk = game_.budget.disk = {"disk", disk_sectors * sector_size, game_.budget.banks.consumers};
        const auto charge = [&](const std::string& name, std::span<const DiskFile> files) {
            std::size_t size = 0;
            for (const DiskFile& file : files) {
                size += file.body.size();
            }
            disk.consumers.push_back({name, size});
        };
        const std::vector<DiskFile> notes = write_host_notes(image_, game_.runtime.symbols);
        disk.consumers.push_back({"padding", game_.pages.size() - disk.used()});
        charge("runtime", game_.files);
        charge("cover and first state", std::span(data).first(2));
        charge("names for the host", notes);
        require_fit(disk, "take some of them out of the world");

        game_.files.insert(game_.files.end(), data.begin(), data.end());
        game_.files.insert(game_.files.end(), notes.begin(), notes.end());
    }

    const image::Image& image_;
    const Options& options_;
    Font font_;
    Game game_;
    std::size_t walking_pages_ = 0;
};

} // namespace

Game build_game(const image::Image& image, const Options& options) {
    return GameBuilder(image, options).build();
}

} // namespace rpgdb::zx
