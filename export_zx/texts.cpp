#include "export_zx/texts.hpp"

#include "grammar/diagnostic.hpp"

#include <numeric>

namespace rpgdb::zx {

namespace {

constexpr std::size_t text_group = 16;

std::size_t size_with_table(std::span<const Bytes> strings) {
    return std::transform_reduce(strings.begin(), strings.end(), std::size_t{0}, std::plus{},
                                 [](const Bytes& string) { return string.size() + 2; });
}

} // namespace

Texts::Texts(const image::Image& image, const Font& font, Runtime& runtime)
    : image_(image), runtime_(runtime), is_placed_(image.texts.size() / text_group + 1) {
    std::vector<Bytes> strings(1);
    for (const image::Text& text : image.texts) {
        strings.push_back(font.encode(text));
    }
    PackedText packed = pack_text(strings);
    strings_ = std::move(packed.strings);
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
    return size_with_table(strings_);
}

void Texts::place_directory(Pages& pages) {
    directory_ = pages.add_directory("texts", is_placed_.size());
    runtime_.patch("game_texts", directory_, 3);
}

std::size_t Texts::group_of(std::size_t text) {
    return text / text_group;
}

std::size_t Texts::size_of(std::size_t group) const {
    const auto rest = std::span(strings_).subspan(group * text_group);
    return is_placed_[group] ? 0 : size_with_table(rest.first(std::min(text_group, rest.size())));
}

void Texts::place(Pages& pages, std::size_t group) {
    if (is_placed_[group]) {
        return;
    }
    is_placed_[group] = true;
    const std::size_t first = group * text_group;
    const std::size_t count = std::min(text_group, strings_.size() - first);
    Bytes content(2 * count);
    for (std::size_t number = first; number < first + count; ++number) {
        if (content.size() > 0xFFFF) {
            throw Error(image_.texts[number - 2].origin + " and the texts beside it are too long for the Spectrum",
                        "sixteen texts may have 100,000 letters together");
        }
        store(content, 2 * (number - first), content.size(), 2);
        append(content, strings_[number]);
    }
    const std::size_t start = pages.add_anywhere(content, 2);
    pages.set_entry(directory_, group, start);
    pages.charge("directory", "texts", 2 * count, start);
    for (std::size_t number = std::max<std::size_t>(first, 1); number < first + count; ++number) {
        const std::string& origin = image_.texts[number - 1].origin;
        pages.charge("text", origin.substr(0, origin.find_first_of("[.")), strings_[number].size(),
                     start + word_at(content, 2 * (number - first)));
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
