#include "export_zx/texts.hpp"

#include "grammar/diagnostic.hpp"

#include <numeric>

namespace rpgdb::zx {

namespace {

constexpr std::size_t text_group = 16;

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
    runtime.patch("pairs", packed.dictionary.pairs);
    runtime.patch("code_counts", packed.dictionary.code_counts);
    runtime.patch("code_ends", ends);
}

void Texts::place_directory(Pages& pages) {
    directory_ = pages.add_directory("texts", is_placed_.size());
    runtime_.patch("game_texts", directory_, 3);
}

void Texts::place(Pages& pages, std::size_t text) {
    const std::size_t group = text / text_group;
    if (is_placed_[group]) {
        return;
    }
    is_placed_[group] = true;
    const std::size_t first = group * text_group;
    const std::size_t count = std::min(text_group, strings_.size() - first);
    const std::size_t start = pages.add(Bytes(2 * count), 2);
    pages.set_entry(directory_, group, start);
    pages.charge("directory", "texts", 2 * count, start);
    for (std::size_t number = first; number < first + count; ++number) {
        const std::size_t address = pages.add(strings_[number]);
        if (address - start > 0xFFFF) {
            throw Error(image_.texts[number - 2].origin + " and the texts beside it are too long for the Spectrum",
                        "sixteen texts may have 100,000 letters together");
        }
        store(pages.bytes, start + 2 * (number - first), address - start, 2);
        if (number != 0) {
            const std::string& origin = image_.texts[number - 1].origin;
            pages.charge("text", origin.substr(0, origin.find_first_of("[.")), strings_[number].size(), address);
        }
    }
}

std::vector<image::Text> read_texts(const Runtime& runtime, ByteSpan pages, std::size_t count) {
    const Dictionary dictionary{runtime.read("pairs", 512), runtime.read("code_counts", Dictionary::longest_code)};
    const auto from = [&](std::size_t address) {
        if (address + Pages::entry_size > pages.size()) {
            throw Error("the disk's texts are damaged", "export the game again");
        }
        return pages.subspan(address);
    };
    const std::size_t directory = number_at(runtime.read("game_texts", 3), 0, 3);
    std::vector<image::Text> texts;
    for (std::size_t text = 1; text <= count; ++text) {
        const std::size_t group = number_at(from(directory + text / text_group * Pages::entry_size), 0, 3);
        texts.push_back({to_utf8(dictionary.unpack(from(group + word_at(from(group + text % text_group * 2), 0))))});
    }
    return texts;
}

} // namespace rpgdb::zx
