// A game's texts in the pages: a directory of groups, and in each group a table of its texts. See runtime/text.asm.
#pragma once

#include "export_zx/letters.hpp"
#include "export_zx/packed_text.hpp"
#include "export_zx/pages.hpp"
#include "export_zx/runtime.hpp"

namespace rpgdb::zx {

class Texts {
public:
    /// Packs them, and gives the runtime the font and the codes. Throws Error for a letter that the font lacks.
    Texts(const image::Image& image, const Font& font, Runtime& runtime);

    /// Appends the dictionary's pairs to the bytes for RAM from `address` on, at the start of a page of 256.
    void place_pairs(Bytes& ram, std::size_t address) const;
    [[nodiscard]] std::size_t size() const;

    /// The directory comes first.
    void place_directory(Pages& pages);
    /// Texts have their places by groups, which are numbered from 0.
    [[nodiscard]] static std::size_t group_of(std::size_t text);
    /// 0 if it has been added.
    [[nodiscard]] std::size_t size_of(std::size_t group) const;
    /// Adds a group, unless it has been added.
    void place(Pages& pages, std::size_t group);

private:
    const image::Image& image_;
    Runtime& runtime_;
    /// From text 0.
    std::vector<PackedGroup> groups_;
    Bytes pairs_;
    std::size_t directory_ = 0;
    std::vector<bool> is_placed_;
};

/// The first `count` texts of an exported game. Throws Error if they are damaged.
[[nodiscard]] std::vector<image::Text> read_texts(const Runtime& runtime, ByteSpan ram, ByteSpan pages,
                                                  std::size_t count);

} // namespace rpgdb::zx
