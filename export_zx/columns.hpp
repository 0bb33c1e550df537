// The constant columns in an image's pages, and the tiles of its maps. Each is placed with the code that reads it.
#pragma once

#include "export_zx/blocks.hpp"
#include "export_zx/pages.hpp"

namespace rpgdb::zx {

class Columns {
public:
    Columns(const image::Image& image, Blocks& blocks);

    /// Gives the bytes for RAM from `address` on: as many as fit of the short columns that these blocks read, the
    /// first blocks first. All code reads them there from now on.
    [[nodiscard]] Bytes move_to_ram(std::span<const std::size_t> readers, std::size_t address, std::size_t room);
    /// Lays the other columns of each long table out by rows. Reading one takes longer, but a row lies in one page.
    void join_into_rows();
    /// Adds what these blocks read, unless it has its place.
    void place(Pages& pages, std::span<const std::size_t> readers);
    /// Points all code at the new places.
    void redirect();

private:
    struct Stretch {
        Bytes content;
        std::string table;
        std::optional<std::size_t> place;
    };
    using Stretches = std::map<std::size_t, Stretch>;

    /// The stretch that an instruction reads, or the end of them.
    [[nodiscard]] Stretches::iterator read_by(const image::Decoded& instruction);
    void join_into_rows(const std::vector<const image::ColumnLayout*>& columns);
    [[nodiscard]] Bytes tiles(ByteSpan pictures, int side) const;

    const image::Image& image_;
    Blocks& blocks_;
    /// By their far address in the image.
    Stretches stretches_;
};

} // namespace rpgdb::zx
