// A game's pictures in the pages, with their directory.
#pragma once

#include "export_zx/pages.hpp"
#include "export_zx/pictures.hpp"

#include <optional>

namespace rpgdb::zx {

/// Pictures of one rarity whose names begin with the same word, such as `forest`. They are seen together.
struct Family {
    image::Rarity rarity{};
    std::vector<int> pictures;
};

class Gallery {
public:
    /// For a small pool, pictures are made small and not fast.
    Gallery(const image::Image& image, Runtime& runtime, bool is_pool_small);

    [[nodiscard]] const std::vector<Family>& families() const { return families_; }
    [[nodiscard]] std::size_t size_of(const Family& family);

    /// The directory comes first. Gives its far address.
    std::size_t place_directory(Pages& pages);
    /// Adds a family, unless it has been added.
    void place(Pages& pages, const Family& family);
    /// The same for all of a rarity. A rare family, or any in a small pool, takes as few pages as it can while the
    /// disk has room for the padding.
    void place(Pages& pages, image::Rarity rarity);

private:
    /// Throws Error if it is larger than a screen.
    [[nodiscard]] const PictureProgram& program_of(int picture);

    const image::Image& image_;
    Runtime& runtime_;
    bool is_pool_small_;
    std::vector<Family> families_;
    std::map<int, PictureProgram> programs_;
    std::vector<bool> is_placed_;
    std::size_t directory_ = 0;
    std::optional<std::size_t> empty_picture_;
};

} // namespace rpgdb::zx
