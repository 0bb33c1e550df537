#include "export_zx/texts.hpp"

#include "grammar/diagnostic.hpp"

#include <numeric>
#include <utility>

namespace rpgdb::zx {

namespace {

constexpr std::size_t text_group = PackedGroup::capacity;

std::size_t size_with_table(const PackedGroup& group) {
    return 2 * group.starts.size() + group.bytes.size();
}

} // namespace

Texts::Texts(const image::Image& image, const Font& font, Runtime& runtime)
    : image_(image), runtime_(runtime), is_placed_(image.texts.size() / text_group + 1) {
    std::vector<Bytes> strings(1);
    for (const image::Text& text : image.texts) {
        strings.push_back(font.encode(text));
    }
    PackedText packed = pack_text(strings);
    groups_ = std::move(packed.groups);
    Bytes ends = packed.dictionary.code_counts;
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    runtime.patch("font", font.rows());
    pairs_ = std::move(packed.dictionary.pairs);
    runtime.patch("code_counts", packed.dictionary.code_counts);
    runtime.patch("code_ends", ends);
}

void Texts::place_pairs(Bytes& ram, std::size_t address) const {
    ram.resize(round_up(address + ram.size(), 256) - address);
    runtime_.patch("game_second_halves", (address + ram.size()) / 256 + 1, 1);
    append(ram, pairs_);
}

std::size_t Texts::size() const {
    return std::transform_reduce(groups_.begin(), groups_.end(), std::size_t{0}, std::plus{}, size_with_table);
}

void Texts::place_directory(Pages& pages) {
    directory_ = pages.add_directory("texts", is_placed_.size());
    runtime_.patch("game_texts", directory_, 3);
}

std::size_t Texts::group_of(std::size_t text) {
    return text / text_group;
}

std::size_t Texts::size_of(std::size_t group) const {
    return is_placed_[group] ? 0 : size_with_table(groups_[group]);
}

void Texts::place(Pages& pages, std::size_t group) {
    if (is_placed_[group]) {
        return;
    }
    is_placed_[group] = true;
    const auto& [bytes, starts] = groups_[group];
    const auto origin_of = [&](std::size_t place) {
        return group == 0 && place == 0 ? "" : image_.texts[group * text_group + place - 1].origin;
    };
    Bytes content;
    for (const std::size_t start : starts) {
        if (2 * starts.size() + start > 0xFFFF) {
            throw Error(origin_of(content.size() / 2) + " and the texts beside it are too long for the Spectrum",
                        "sixteen texts may have 100,000 letters together");
        }
        append(content, 2 * starts.size() + start, 2);
    }
    append(content, bytes);
    const std::size_t address = pages.add_anywhere(content, 2);
    pages.set_entry(directory_, group, address);
    pages.charge("directory", "texts", 2 * starts.size(), address);

    std::multimap<std::size_t, std::string, std::greater<>> from_last;
    for (std::size_t place = 0; place < starts.size(); ++place) {
        from_last.emplace(starts[place], origin_of(place));
    }
    for (std::size_t end = bytes.size(); const auto& [start, origin] : from_last) {
        pages.charge("text", origin.substr(0, origin.find_first_of("[.")), std::exchange(end, start) - start,
                     address + 2 * starts.size() + start);
    }
}

std::vector<image::Text> read_texts(const Runtime& runtime, ByteSpan ram, ByteSpan pages, std::size_t count) {
    const auto part = [](ByteSpan bytes, std::size_t address, std::size_t least) {
        if (address > bytes.size() || least > bytes.size() - address) {
            throw Error("the disk's texts are damaged", "export the game again");
        }
        return bytes.subspan(address);
    };
    const auto from = [&](std::size_t address) { return part(pages, address, Pages::entry_size); };
    const std::size_t second_halves = runtime.read("game_second_halves", 1)[0];
    const ByteSpan pairs = part(ram, (second_halves - 1) * 256 - image::ram_base, Dictionary::pairs_size);
    const Dictionary dictionary{{pairs.begin(), pairs.begin() + Dictionary::pairs_size},
                                runtime.read("code_counts", Dictionary::longest_code)};
    const std::size_t directory = number_at(runtime.read("game_texts", 3), 0, 3);
    std::vector<image::Text> texts;
    for (std::size_t text = 1; text <= count; ++text) {
        const std::size_t group = number_at(from(directory + text / text_group * Pages::entry_size), 0, 3);
        texts.push_back({to_utf8(dictionary.unpack(from(group + word_at(from(group + text % text_group * 2), 0))))});
    }
    return texts;
}

} // namespace rpgdb::zx
