// The constant columns in an image's pages, and the tiles of its maps.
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
    /// Where many rows of a table are alike in several columns, keeps each kind of row once, and for each row the
    /// number of its kind. It leaves out the columns that `busy` blocks read, as a value then takes two reads.
    void share_rows(std::span<const std::size_t> busy);
    /// Lays the other columns of each long table out by rows. Reading one takes longer, but a row lies in one page.
    void join_into_rows();

    struct Unplaced {
        std::size_t size = 0;
        std::vector<std::size_t> readers;
        /// An instruction that reads it.
        image::Decoded read;
    };
    /// What these blocks read that has no place yet.
    [[nodiscard]] std::vector<Unplaced> unplaced(std::span<const std::size_t> readers);
    void place(Pages& pages, const Unplaced& column);
    /// Points all code at the new places.
    void redirect();

private:
    struct Stretch {
        Bytes content;
        std::string table;
        std::optional<std::size_t> place;
    };
    using Stretches = std::map<std::size_t, Stretch>;

    using Table = std::vector<const image::ColumnLayout*>;

    /// The stretch that an instruction reads, or the end of them.
    [[nodiscard]] Stretches::iterator read_by(const image::Decoded& instruction);
    /// The columns that have no place yet, words first.
    [[nodiscard]] std::vector<Table> unplaced_tables();
    /// Gives its far address, which is past those of the image.
    std::size_t add_stretch(Bytes content, const std::string& table);
    /// Wherever code reads the column, it runs `before` and reads at `address`.
    void reroute(const image::ColumnLayout& column, const std::vector<image::Decoded>& before, std::size_t address);
    [[nodiscard]] std::size_t value_of(const image::ColumnLayout& column, std::size_t row) const;
    /// Says whether it found some to share.
    bool share_rows(Table columns);
    void join_into_rows(const Table& columns);
    [[nodiscard]] Bytes content_for(const image::Decoded& read);
    [[nodiscard]] Bytes tiles(ByteSpan pictures, int side) const;

    const image::Image& image_;
    Blocks& blocks_;
    /// By their far address in the image.
    Stretches stretches_;
};

} // namespace rpgdb::zx
