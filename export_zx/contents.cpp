#include "export_zx/contents.hpp"

#include "export_zx/columns.hpp"
#include "export_zx/linker.hpp"
#include "export_zx/pictures.hpp"
#include "export_zx/rehearsal.hpp"
#include "export_zx/screens.hpp"
#include "export_zx/slow_rules.hpp"
#include "export_zx/texts.hpp"
#include "export_zx/zones.hpp"

#include <algorithm>
#include <functional>

namespace rpgdb::zx {

using image::Rarity;

namespace {

/// The blocks that can run without an answer to a menu, but for rules of other verbs and of other screens: those of
/// which the rehearsal saw only the first test.
std::vector<bool> reached_by_walking(const image::Image& image, const Blocks& blocks, const Rehearsal& seen) {
    std::map<std::string_view, int> blocks_seen;
    for (std::size_t index = 0; index < blocks.all.size(); ++index) {
        blocks_seen[blocks.all[index].owner] += seen.runs[index] == 0 ? 0 : 1;
    }
    std::vector<bool> reached(blocks.all.size());
    for (std::vector waiting{blocks.resume}; !waiting.empty();) {
        const std::size_t index = waiting.back();
        waiting.pop_back();
        const Block& block = blocks.all[index];
        const std::string& routine = image.routines[block.routine].name;
        const bool is_dispatch = routine.starts_with("event command") || routine.starts_with("event draw");
        if (reached[index] || (is_dispatch && seen.runs[index] == 0 && blocks_seen[block.owner] <= 1)) {
            continue;
        }
        reached[index] = true;
        for (const image::Decoded& instruction : block.code) {
            if (const auto target = jump_target(instruction); target && instruction.op != image::Op::offer) {
                waiting.push_back(*target);
            } else if (is_call(instruction.op)) {
                waiting.push_back(instruction.operands[0]);
            }
        }
        waiting.push_back(block.then.value_or(index));
    }
    return reached;
}

class ContentsBuilder {
public:
    ContentsBuilder(const image::Image& image, const Font& font, const ContentsPlan& plan, Runtime& runtime)
        : image_(image), plan_(plan), runtime_(runtime), blocks_(split_into_blocks(image)),
          seen_(rehearse(image, blocks_)), columns_(image, blocks_), linker_(blocks_, runtime.symbols),
          texts_(image, font, runtime), is_picture_placed_(image.pictures.size()) {}

    Contents build() && {
        contents_.warnings = slow_rule_warnings(blocks_);
        contents_.has_scratch_pages = std::ranges::any_of(blocks_.all, [](const Block& block) {
            return std::ranges::any_of(block.code, [](const image::Decoded& instruction) {
                return instruction.op == image::Op::toward || instruction.op == image::Op::draw_map;
            });
        });
        place_what_each_step_needs();
        place_what_a_walk_needs();
        contents_.walking_pages = units_for(pages_.bytes.size(), image::page_size);
        place_what_a_walk_comes_upon();
        place_the_rest();
        // A stream maps the byte after the one that it gives.
        pages_.bytes.resize(round_up(pages_.bytes.size() + Pages::entry_size, image::page_size));

        columns_.redirect();
        linker_.write(pages_);
        runtime_.patch("game_start", linker_.far_address(blocks_.start), 3);
        runtime_.patch("game_resume", linker_.far_address(blocks_.resume), 3);
        return std::move(contents_);
    }

private:
    void place_what_each_step_needs() {
        std::vector<std::size_t> hot = blocks_where([&](std::size_t block) { return seen_.is_hot(block); });
        std::ranges::stable_sort(hot, std::greater{}, [&](std::size_t block) { return seen_.runs[block]; });
        contents_.ram = columns_.move_to_ram(hot, plan_.ram_address, plan_.ram_room);
        if (plan_.is_pool_small) {
            columns_.join_into_rows();
        }
        if (plan_.native_pages != 0) {
            linker_.place_native(pages_, hot, plan_.native_pages);
        }
        picture_directory_ = pages_.add_directory("pictures", image_.pictures.size() + 1);
        runtime_.patch("game_pictures", picture_directory_, 3);
        zone_directory_ = pages_.add_directory("zones", image_.zones.size() + 1);
        runtime_.patch("game_zones", zone_directory_, 3);
        texts_.place_directory(pages_);
        for (const int text : seen_.texts) {
            texts_.place(pages_, text);
        }
        place_code([&](std::size_t block) { return seen_.runs[block] * 3 > seen_.commands; });
        for (const int picture : seen_.backgrounds) {
            place_picture(picture - 1);
        }
    }

    void place_what_a_walk_needs() {
        place_code([&](std::size_t block) { return seen_.is_hot(block); });
        place_code([&](std::size_t block) { return seen_.runs[block] != 0; });
        place_pictures(Rarity::scenery);
        pages_.forget_gaps();
        place_zones(pages_, zone_directory_, image_.zones, runtime_.symbols);
    }

    void place_what_a_walk_comes_upon() {
        place_code([&](std::size_t block) { return seen_.runs_in_menus[block] != 0; });
        const std::vector<bool> unasked = reached_by_walking(image_, blocks_, seen_);
        place_code([&](std::size_t block) { return unasked[block]; });
        const Backdrop backdrop = pack_backdrop(image_.backdrop, runtime_.symbols["screen"]);
        runtime_.patch("game_page_colours", backdrop.page_colours, 1);
        for (const auto& [field, part] :
             {std::pair{"game_panel", &backdrop.panel}, {"game_backdrop", &backdrop.rest}}) {
            const std::size_t address = pages_.add(*part);
            runtime_.patch(field, address, 3);
            pages_.charge("picture", "backdrop", part->size(), address);
        }
        std::set<std::string_view> speakers;
        for (const std::size_t block : blocks_where([&](std::size_t index) { return unasked[index]; })) {
            speakers.insert(blocks_.all[block].owner);
        }
        place_texts(
            [&](const std::string& origin) { return origin.starts_with("zones[") || speakers.contains(origin); });
        place_pictures(Rarity::landmark_ahead);
        place_texts([](const std::string& origin) { return origin.starts_with("encounters["); });
        place_texts([](const std::string&) { return true; });
    }

    void place_the_rest() {
        place_code([](std::size_t) { return true; });
        place_pictures(Rarity::landmark_here);
        place_pictures(Rarity::monster_ahead);
        place_pictures(Rarity::rare);
    }

    [[nodiscard]] std::vector<std::size_t> blocks_where(const std::function<bool(std::size_t)>& holds) const {
        std::vector<std::size_t> found;
        for (std::size_t block = 0; block < blocks_.all.size(); ++block) {
            if (holds(block)) {
                found.push_back(block);
            }
        }
        return found;
    }

    void place_code(const std::function<bool(std::size_t)>& is_wanted) {
        const std::vector<std::size_t> blocks = blocks_where(is_wanted);
        linker_.place(pages_, blocks);
        columns_.place(pages_, blocks);
    }

    void place_texts(const std::function<bool(const std::string&)>& is_wanted_origin) {
        for (std::size_t text = 1; text <= image_.texts.size(); ++text) {
            if (is_wanted_origin(image_.texts[text - 1].origin)) {
                texts_.place(pages_, text);
            }
        }
    }

    /// Pictures whose names begin with the same word, such as `forest`, are seen together. In a small pool
    /// each such family takes as few pages as it can, and the smallest, which are sprites, lie side by side.
    void place_pictures(Rarity rarity) {
        std::map<std::string, std::vector<std::size_t>> families;
        for (std::size_t index = 0; const image::Picture& picture : image_.pictures) {
            if (picture.rarity == rarity && !is_picture_placed_[index]) {
                families[picture.id.substr(0, picture.id.find('_'))].push_back(index);
            }
            ++index;
        }
        std::multimap<std::size_t, const std::vector<std::size_t>*> by_size;
        for (const auto& [name, family] : families) {
            Bytes alone;
            for (const std::size_t index : plan_.is_pool_small ? family : std::vector<std::size_t>()) {
                append_picture(alone, image_.pictures[index], runtime_.symbols, thrift(index));
            }
            by_size.emplace(alone.size(), &family);
        }
        for (const auto& [size, members] : by_size) {
            const std::vector<std::size_t>& family = *members;
            if (plan_.is_pool_small && size % image::page_size + 32 > pages_.room_in_page()) {
                pages_.start_page();
            }
            for (const std::size_t index : family) {
                place_picture(index);
            }
        }
    }

    [[nodiscard]] Thrift thrift(std::size_t index) const {
        return plan_.is_pool_small || image_.pictures[index].rarity != Rarity::scenery ? Thrift::room : Thrift::time;
    }

    void place_picture(std::size_t index) {
        const image::Picture& picture = image_.pictures[index];
        is_picture_placed_[index] = true;
        if (picture.pixels.empty() && empty_picture_) {
            pages_.set_entry(picture_directory_, index + 1, *empty_picture_);
            return;
        }
        const std::size_t start = append_picture(pages_.bytes, picture, runtime_.symbols, thrift(index));
        pages_.set_entry(picture_directory_, index + 1, start);
        if (picture.pixels.empty()) {
            empty_picture_ = start;
        } else {
            pages_.charge("picture", picture.id, pages_.bytes.size() - start, start);
        }
    }

    const image::Image& image_;
    const ContentsPlan& plan_;
    Runtime& runtime_;
    Contents contents_;
    Pages& pages_ = contents_.pages;

    Blocks blocks_;
    Rehearsal seen_;
    Columns columns_;
    Linker linker_;
    Texts texts_;
    std::size_t picture_directory_ = 0;
    std::size_t zone_directory_ = 0;
    std::vector<bool> is_picture_placed_;
    std::optional<std::size_t> empty_picture_;
};

} // namespace

Contents lay_out_contents(const image::Image& image, const Font& font, const ContentsPlan& plan, Runtime& runtime) {
    return ContentsBuilder(image, font, plan, runtime).build();
}

} // namespace rpgdb::zx
