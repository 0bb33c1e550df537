#include "export_zx/clusters.hpp"

#include <algorithm>
#include <unordered_map>

namespace rpgdb::zx {

Clusters::Clusters(std::span<const Piece> pieces) {
    // Small groups fill a page better.
    constexpr std::size_t largest_group = 256;
    std::unordered_map<Moments, std::size_t> open;
    for (std::size_t place = 0; place < pieces.size(); ++place) {
        const Piece& piece = pieces[place];
        const auto [entry, is_new] = open.try_emplace(piece.moments);
        if (is_new || groups_[entry->second].size + piece.size > largest_group) {
            entry->second = groups_.size();
            groups_.push_back({piece.moments, piece.moments.count()});
        }
        groups_[entry->second].size += piece.size;
        groups_[entry->second].pieces.push_back(place);
    }
    std::ranges::stable_sort(groups_, std::greater{}, &Group::count);
}

std::vector<std::size_t> Clusters::take(std::size_t room) {
    std::vector<std::size_t> taken;
    Moments page;
    for (auto best = groups_.begin(); best != groups_.end();) {
        taken.insert(taken.end(), best->pieces.begin(), best->pieces.end());
        page |= best->moments;
        room -= std::min(room, best->size);
        groups_.erase(best);

        // Likeness is the moments that both have, as a share of those that either has.
        const std::size_t count = page.count();
        double most_alike = -1;
        best = groups_.end();
        for (auto group = groups_.begin(); group != groups_.end(); ++group) {
            if (group->size <= room && static_cast<double>(group->count) > most_alike * static_cast<double>(count)) {
                const std::size_t shared = (page & group->moments).count();
                const double likeness =
                    static_cast<double>(shared) / static_cast<double>(count + group->count - shared);
                if (likeness > most_alike) {
                    most_alike = likeness;
                    best = group;
                }
            }
        }
    }
    std::ranges::sort(taken);
    return taken;
}

} // namespace rpgdb::zx
