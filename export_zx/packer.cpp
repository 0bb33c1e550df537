#include "export_zx/packer.hpp"

#include <algorithm>

namespace rpgdb::zx {

Packer::Packer(const image::Image& image, const Font& font, Runtime& runtime, bool is_pool_small)
    : blocks(split_into_blocks(image)), seen(rehearse(image, blocks)), columns(image, blocks),
      linker(blocks, runtime.symbols), texts(image, font, runtime), gallery(image, runtime, is_pool_small),
      image_(image) {
    pages.keeps_order = is_pool_small;
}

Need Packer::need_of(const Family& family) const {
    Need need;
    for (const int picture : family.pictures) {
        if (const auto found = seen.pictures.find(picture); found != seen.pictures.end()) {
            need.join(found->second);
        }
    }
    return need;
}

std::map<std::size_t, Need> Packer::needs_of_texts() const {
    std::map<std::size_t, Need> needs;
    for (const auto& [text, need] : seen.texts) {
        needs[Texts::group_of(text)].join(need);
    }
    return needs;
}

/// A rule's blocks stay together, those that never ran too, but for the ones that ran far more often than the
/// rest. A finer division would follow the chance of the rehearsal.
std::vector<Packer::Stretch> Packer::stretches_of_code(Urgency urgency) const {
    const std::size_t often = Moments().size() / 50;
    std::map<std::tuple<std::size_t, std::string_view, bool>, Stretch> by_rule;
    for (const std::size_t index : blocks_where([&](std::size_t block) { return linker.size_of(block) != 0; })) {
        const Block& block = blocks.all[index];
        auto& [need, members] = by_rule[{block.routine, block.owner, seen.blocks[index].moments.count() > often}];
        need.join(seen.blocks[index]);
        members.push_back(index);
    }
    std::vector<Packer::Stretch> stretches;
    for (auto& [rule, stretch] : by_rule) {
        if (stretch.first.urgency <= urgency) {
            stretches.push_back(std::move(stretch));
        }
    }
    return stretches;
}

void Packer::place_together(Urgency urgency, bool with_pictures) {
    const auto stretches = stretches_of_code(urgency);
    std::vector<Piece> pieces;
    std::vector<std::size_t> readers;
    for (const auto& [need, stretch] : stretches) {
        Piece& piece = pieces.emplace_back(Piece{need.moments});
        for (const std::size_t block : stretch) {
            piece.size += linker.size_of(block);
            readers.push_back(block);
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
    for (const Columns::Unplaced& column : columns.unplaced(readers)) {
        Need need;
        for (const std::size_t reader : column.readers) {
            need.join(seen.blocks[reader]);
        }
        add(need, column.size, [=, this] { columns.place(pages, column); });
    }
    for (const auto& [group, need] : needs_of_texts()) {
        add(need, texts.size_of(group), [this, number = group] { texts.place(pages, number); });
    }
    for (const Family& family : with_pictures ? std::span(gallery.families()) : std::span<const Family>()) {
        // The rehearsal comes upon an illustration again and again, which a player sees once.
        constexpr std::size_t large = 700;
        const Need need = need_of(family);
        if (need.moments.count() > Moments().size() / 8 || gallery.size_of(family) < large) {
            add(need, gallery.size_of(family), [&] { gallery.place(pages, family); });
        }
    }

    for (Clusters clusters(pieces); !clusters.is_done();) {
        constexpr std::size_t least_room = 128;
        if (pages.room_in_page() < least_room) {
            pages.start_page();
        }
        const std::vector<std::size_t> taken = clusters.take(pages.room_in_page() - least_room / 4);
        const auto others = std::ranges::lower_bound(taken, stretches.size());
        std::vector<std::size_t> code;
        std::for_each(taken.begin(), others,
                      [&](std::size_t piece) { std::ranges::copy(stretches[piece].second, std::back_inserter(code)); });
        std::ranges::sort(code);
        linker.place(pages, code);
        std::for_each(others, taken.end(), [&](std::size_t piece) { placers[piece - stretches.size()](); });
    }
}

std::vector<std::size_t> Packer::blocks_where(const std::function<bool(std::size_t)>& holds) const {
    std::vector<std::size_t> found;
    for (std::size_t block = 0; block < blocks.all.size(); ++block) {
        if (holds(block)) {
            found.push_back(block);
        }
    }
    return found;
}

void Packer::place_code(const std::function<bool(std::size_t)>& is_wanted) {
    const std::vector<std::size_t> chosen = blocks_where(is_wanted);
    linker.place(pages, chosen);
    for (const Columns::Unplaced& column : columns.unplaced(chosen)) {
        columns.place(pages, column);
    }
}

void Packer::place_texts(const std::function<bool(const std::string&)>& is_wanted_origin) {
    for (std::size_t text = 1; text <= image_.texts.size(); ++text) {
        if (is_wanted_origin(image_.texts[text - 1].origin)) {
            texts.place(pages, Texts::group_of(text));
        }
    }
}

} // namespace rpgdb::zx
