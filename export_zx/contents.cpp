#include "export_zx/contents.hpp"

#include "export_zx/columns.hpp"
#include "export_zx/gallery.hpp"
#include "export_zx/linker.hpp"
#include "export_zx/native.hpp"
#include "export_zx/rehearsal.hpp"
#include "export_zx/screens.hpp"
#include "export_zx/slow_rules.hpp"
#include "export_zx/texts.hpp"
#include "export_zx/zones.hpp"

#include <algorithm>
#include <functional>
#include <set>

namespace rpgdb::zx {

using image::Rarity;

namespace {

bool has_run(const Rehearsal& seen, std::size_t block) {
    return seen.blocks[block].urgency <= Urgency::answer;
}

/// The blocks that can run without an answer to a menu, but for rules of other verbs and of other screens: those of
/// which the rehearsal saw only the first test.
std::vector<bool> reached_by_walking(const image::Image& image, const Blocks& blocks, const Rehearsal& seen) {
    std::map<std::string_view, int> blocks_seen;
    for (std::size_t index = 0; index < blocks.all.size(); ++index) {
        blocks_seen[blocks.all[index].owner] += has_run(seen, index) ? 1 : 0;
    }
    std::vector<bool> reached(blocks.all.size());
    for (std::vector waiting{blocks.resume}; !waiting.empty();) {
        const std::size_t index = waiting.back();
        waiting.pop_back();
        const Block& block = blocks.all[index];
        const std::string& routine = image.routines[block.routine].name;
        const bool is_dispatch = routine.starts_with("event command") || routine.starts_with("event draw");
        if (reached[index] || (is_dispatch && !has_run(seen, index) && blocks_seen[block.owner] <= 1)) {
            continue;
        }
        reached[index] = true;
        for (const image::Decoded& instruction : block.code) {
            if (const auto target = jump_target(instruction); target && instruction.op != image::Op::offer) {
                waiting.push_back(*target);
            } else if (is_call(instruction.op) && (routine != "main loop" || has_run(seen, index))) {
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
          texts_(image, font, runtime), gallery_(image, runtime, plan.is_pool_small) {}

    Contents build() && {
        contents_.warnings = slow_rule_warnings(blocks_);
        contents_.has_scratch_pages = std::ranges::any_of(blocks_.all, [](const Block& block) {
            return std::ranges::any_of(block.code, [](const image::Decoded& instruction) {
                return instruction.op == image::Op::toward || instruction.op == image::Op::draw_map;
            });
        });
        pages_.keeps_order = plan_.is_pool_small;
        place_fixed_things();
        if (plan_.is_pool_small) {
            place_together(Urgency::errand, true);
        }
        place_what_a_walk_needs();
        contents_.walking_pages = units_for(pages_.bytes.size(), image::page_size);
        place_what_a_walk_comes_upon();
        place_the_rest();
        // A stream maps the byte after the one that it gives.
        pages_.bytes.resize(round_up(pages_.bytes.size() + Pages::entry_size, image::page_size));

        columns_.redirect();
        linker_.write(pages_);
        runtime_.patch("game_start", linker_.entry_of(blocks_.start), 3);
        runtime_.patch("game_resume", linker_.entry_of(blocks_.resume), 3);
        return std::move(contents_);
    }

private:
    /// The blocks that ran, the busiest first. What an answer or another verb ran counts for much less than a step's.
    [[nodiscard]] std::vector<std::size_t> busiest_blocks() const {
        const auto weight = [&](std::size_t block) { return 64 * seen_.step_runs[block] + seen_.other_runs[block]; };
        std::vector<std::size_t> blocks = blocks_where([&](std::size_t block) { return weight(block) != 0; });
        std::ranges::stable_sort(blocks, std::greater{}, weight);
        return blocks;
    }

    void arrange_columns(std::span<const std::size_t> busiest) {
        const std::size_t end = std::max(plan_.ram_end / 256 * 256 - Dictionary::pairs_size, plan_.ram_address);
        columns_.share_rows(blocks_where([&](std::size_t block) { return seen_.step_runs[block] > 2 * seen_.steps; }));
        contents_.ram = columns_.move_to_ram(busiest, plan_.ram_address, end - plan_.ram_address);
        texts_.place_pairs(contents_.ram, plan_.ram_address);
        if (plan_.is_pool_small) {
            columns_.join_into_rows();
        }
    }

    /// Z80 code is larger than bytecode, so a game that overflows the pool gets less of it.
    [[nodiscard]] std::size_t room_for_native_code() const {
        constexpr std::size_t usual_zone = 500;
        constexpr std::size_t least = 3 * image::page_size;
        std::size_t size = image_.pages.size() + texts_.size() + image_.zones.size() * usual_zone;
        for (const image::Picture& picture : image_.pictures) {
            size += picture.pixels.size() / 8;
        }
        const std::size_t pool = plan_.slots * image::page_size;
        return std::min(std::max(pool - std::min(size + pool / 6, pool), least), plan_.fixed_pages * image::page_size);
    }

    void place_fixed_things() {
        const std::vector<std::size_t> busiest = busiest_blocks();
        arrange_columns(busiest);
        linker_.place_native(pages_, busiest, room_for_native_code());
        contents_.fixed_pages = units_for(pages_.bytes.size(), image::page_size);
        const std::size_t pictures = gallery_.place_directory(pages_);
        if (const std::size_t pages = units_for(pages_.bytes.size(), image::page_size); pages <= plan_.fixed_pages) {
            runtime_.patch("game_pictures_at", native_address + pictures, 2);
            contents_.fixed_pages = pages;
        }
        zone_directory_ = pages_.add_directory("zones", image_.zones.size() + 1);
        runtime_.patch("game_zones", zone_directory_, 3);
        texts_.place_directory(pages_);
    }

    /// A text that few steps showed belongs to something that a walk comes upon.
    void place_what_a_walk_needs() {
        constexpr std::size_t few_moments = 8;
        place_code([&](std::size_t block) { return seen_.step_runs[block] * 16 > seen_.steps; });
        place_code([&](std::size_t block) { return seen_.step_runs[block] != 0; });
        for (const auto& [group, need] : needs_of_texts()) {
            if (need.urgency == Urgency::step && need.moments.count() > few_moments) {
                texts_.place(pages_, group);
            }
        }
        for (const Family& family : gallery_.families()) {
            if (family.rarity == Rarity::scenery && need_of(family).urgency == Urgency::step) {
                gallery_.place(pages_, family);
            }
        }
        pages_.forget_gaps();
        place_zones(pages_, zone_directory_, image_.zones, runtime_.symbols);
    }

    void place_what_a_walk_comes_upon() {
        place_code([&](std::size_t block) { return seen_.blocks[block].urgency == Urgency::answer; });
        const Backdrop backdrop = pack_backdrop(image_.backdrop, runtime_.symbols["screen"]);
        runtime_.patch("game_page_colours", backdrop.page_colours, 1);
        for (const auto& [field, part] :
             {std::pair{"game_panel", &backdrop.panel}, {"game_backdrop", &backdrop.rest}}) {
            const std::size_t address = pages_.add(*part);
            runtime_.patch(field, address, 3);
            pages_.charge("picture", "backdrop", part->size(), address);
        }
        const std::vector<bool> unasked = reached_by_walking(image_, blocks_, seen_);
        std::set<std::string_view> begun;
        for (const std::size_t block : blocks_where([&](std::size_t index) { return has_run(seen_, index); })) {
            begun.insert(blocks_.all[block].owner);
        }
        place_code([&](std::size_t block) { return unasked[block] && begun.contains(blocks_.all[block].owner); });
        place_texts([&](const std::string& origin) { return origin.starts_with("zones[") || begun.contains(origin); });
        gallery_.place(pages_, Rarity::landmark_ahead);
        place_texts([](const std::string& origin) { return origin.starts_with("encounters["); });
        gallery_.place(pages_, Rarity::landmark_here);
        place_code([&](std::size_t block) { return unasked[block]; });
    }

    void place_the_rest() {
        place_together(Urgency::errand, false);
        place_texts([](const std::string&) { return true; });
        place_code([](std::size_t) { return true; });
        for (const Rarity rarity : {Rarity::scenery, Rarity::monster_ahead, Rarity::rare}) {
            gallery_.place(pages_, rarity);
        }
    }

    [[nodiscard]] Need need_of(const Family& family) const {
        Need need;
        for (const int picture : family.pictures) {
            if (const auto seen = seen_.pictures.find(picture); seen != seen_.pictures.end()) {
                need.join(seen->second);
            }
        }
        return need;
    }

    /// By group.
    [[nodiscard]] std::map<std::size_t, Need> needs_of_texts() const {
        std::map<std::size_t, Need> needs;
        for (const auto& [text, need] : seen_.texts) {
            needs[Texts::group_of(text)].join(need);
        }
        return needs;
    }

    /// A rule's blocks stay together, those that never ran too, but for the ones that ran far more often than the
    /// rest. A finer division would follow the chance of the rehearsal.
    [[nodiscard]] std::vector<std::pair<Need, std::vector<std::size_t>>> stretches_of_code(Urgency urgency) const {
        const std::size_t often = Moments().size() / 50;
        std::map<std::tuple<std::size_t, std::string_view, bool>, std::pair<Need, std::vector<std::size_t>>> by_rule;
        for (const std::size_t index : blocks_where([&](std::size_t block) { return linker_.size_of(block) != 0; })) {
            const Block& block = blocks_.all[index];
            auto& [need, blocks] = by_rule[{block.routine, block.owner, seen_.blocks[index].moments.count() > often}];
            need.join(seen_.blocks[index]);
            blocks.push_back(index);
        }
        std::vector<std::pair<Need, std::vector<std::size_t>>> stretches;
        for (auto& [rule, stretch] : by_rule) {
            if (stretch.first.urgency <= urgency) {
                stretches.push_back(std::move(stretch));
            }
        }
        return stretches;
    }

    /// Places what inputs of this urgency or more were seen to need, a page at a time.
    void place_together(Urgency urgency, bool with_pictures) {
        const auto stretches = stretches_of_code(urgency);
        std::vector<Piece> pieces;
        std::vector<std::size_t> blocks;
        for (const auto& [need, stretch] : stretches) {
            Piece& piece = pieces.emplace_back(Piece{need.moments});
            for (const std::size_t block : stretch) {
                piece.size += linker_.size_of(block);
                blocks.push_back(block);
            }
        }
        // For the pieces after the code.
        std::vector<std::function<void()>> placers;
        const auto add = [&](const Need& need, std::size_t size, std::function<void()> placer) {
            if (need.urgency <= urgency && size != 0) {
                pieces.push_back({need.moments, size});
                placers.push_back(std::move(placer));
            }
        };
        for (const Columns::Unplaced& column : columns_.unplaced(blocks)) {
            Need need;
            for (const std::size_t reader : column.readers) {
                need.join(seen_.blocks[reader]);
            }
            add(need, column.size, [=, this] { columns_.place(pages_, column); });
        }
        for (const auto& [group, need] : needs_of_texts()) {
            add(need, texts_.size_of(group), [this, number = group] { texts_.place(pages_, number); });
        }
        for (const Family& family : with_pictures ? std::span(gallery_.families()) : std::span<const Family>()) {
            // The rehearsal comes upon an illustration again and again, which a player sees once.
            constexpr std::size_t large = 700;
            const Need need = need_of(family);
            if (need.moments.count() > Moments().size() / 8 || gallery_.size_of(family) < large) {
                add(need, gallery_.size_of(family), [&] { gallery_.place(pages_, family); });
            }
        }

        for (Clusters clusters(pieces); !clusters.is_done();) {
            constexpr std::size_t least_room = 128;
            if (pages_.room_in_page() < least_room) {
                pages_.start_page();
            }
            const std::vector<std::size_t> taken = clusters.take(pages_.room_in_page() - least_room / 4);
            const auto others = std::ranges::lower_bound(taken, stretches.size());
            std::vector<std::size_t> code;
            std::for_each(taken.begin(), others, [&](std::size_t piece) {
                std::ranges::copy(stretches[piece].second, std::back_inserter(code));
            });
            std::ranges::sort(code);
            linker_.place(pages_, code);
            std::for_each(others, taken.end(), [&](std::size_t piece) { placers[piece - stretches.size()](); });
        }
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
        for (const Columns::Unplaced& column : columns_.unplaced(blocks)) {
            columns_.place(pages_, column);
        }
    }

    void place_texts(const std::function<bool(const std::string&)>& is_wanted_origin) {
        for (std::size_t text = 1; text <= image_.texts.size(); ++text) {
            if (is_wanted_origin(image_.texts[text - 1].origin)) {
                texts_.place(pages_, Texts::group_of(text));
            }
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
    Gallery gallery_;
    std::size_t zone_directory_ = 0;
};

} // namespace

Contents lay_out_contents(const image::Image& image, const Font& font, const ContentsPlan& plan, Runtime& runtime) {
    return ContentsBuilder(image, font, plan, runtime).build();
}

} // namespace rpgdb::zx
