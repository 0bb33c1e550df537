// The parts of a game, and ways to put many of them into the pages at once. What has its place is passed over.
#pragma once

#include "export_zx/columns.hpp"
#include "export_zx/gallery.hpp"
#include "export_zx/linker.hpp"
#include "export_zx/rehearsal.hpp"
#include "export_zx/texts.hpp"

#include <functional>

namespace rpgdb::zx {

class Packer {
public:
    /// Throws Error for a text that the Spectrum cannot show.
    Packer(const image::Image& image, const Font& font, Runtime& runtime, bool is_pool_small);
    Packer(const Packer&) = delete;
    Packer& operator=(const Packer&) = delete;

    [[nodiscard]] std::vector<std::size_t> blocks_where(const std::function<bool(std::size_t)>& holds) const;
    [[nodiscard]] Need need_of(const Family& family) const;
    /// By group.
    [[nodiscard]] std::map<std::size_t, Need> needs_of_texts() const;

    /// With the columns that it reads.
    void place_code(const std::function<bool(std::size_t)>& is_wanted);
    void place_texts(const std::function<bool(const std::string&)>& is_wanted_origin);
    /// Places what inputs of this urgency or more were seen to need, so that each moment needs few pages.
    void place_together(Urgency urgency, bool with_pictures);

    Pages pages;
    Blocks blocks;
    Rehearsal seen;
    Columns columns;
    Linker linker;
    Texts texts;
    Gallery gallery;

private:
    /// Blocks that stay together.
    using Stretch = std::pair<Need, std::vector<std::size_t>>;

    [[nodiscard]] std::vector<Stretch> stretches_of_code(Urgency urgency) const;

    const image::Image& image_;
};

} // namespace rpgdb::zx
