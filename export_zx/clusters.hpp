// Shares things between pages, so that those which are needed at the same moments lie in the same page.
//
//     Clusters clusters(pieces);
//     while (!clusters.is_done())
//         for (const std::size_t piece : clusters.take(room_in_page)) ...
#pragma once

#include <bitset>
#include <span>
#include <vector>

namespace rpgdb::zx {

/// A bit for each short stretch of some play.
using Moments = std::bitset<1024>;

struct Piece {
    Moments moments;
    std::size_t size = 0;
};

class Clusters {
public:
    explicit Clusters(std::span<const Piece> pieces);

    [[nodiscard]] bool is_done() const { return groups_.empty(); }
    /// The places of some pieces, in ascending order: the most needed that are left, whatever their size, and those
    /// most like them that fit in the rest of `room`.
    [[nodiscard]] std::vector<std::size_t> take(std::size_t room);

private:
    /// Pieces with equal moments.
    struct Group {
        Moments moments;
        std::size_t count = 0;
        std::size_t size = 0;
        std::vector<std::size_t> pieces;
    };

    /// The most needed first.
    std::vector<Group> groups_;
};

} // namespace rpgdb::zx
