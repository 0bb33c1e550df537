#include "dbms/query/window.hpp"

#include "grammar/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace rpgdb::query {

using storage::zone_side;

void Window::narrow(storage::CellField field, ast::BinaryOp op, double bound) {
    using enum ast::BinaryOp;
    using enum storage::CellField;
    Interval& interval = bounds_[field == x ? 0 : field == y ? 1 : field == wx ? 2 : 3];
    bound = std::clamp(bound, 2.0 - unbounded, unbounded - 2.0);
    const auto below = static_cast<int>(std::floor(bound));
    const auto above = static_cast<int>(std::ceil(bound));
    if (op == equal || op == greater || op == greater_equal) {
        interval.low = std::max(interval.low, op == greater ? below + 1 : above);
    }
    if (op == equal || op == less || op == less_equal) {
        interval.high = std::min(interval.high, op == less ? above - 1 : below);
    }
}

storage::Rectangle Window::in(const storage::Zone& zone) const {
    const auto& [x, y, wx, wy] = bounds_;
    if (!zone.place && (wx != Interval{} || wy != Interval{})) {
        return {0, -1};
    }
    const int west = zone.place ? zone.place->gx * zone_side : 0;
    const int south = zone.place ? zone.place->gy * zone_side : 0;
    return {std::max({0, x.low, wx.low - west}), std::min({zone_side - 1, x.high, wx.high - west}),
            std::max({0, y.low, wy.low - south}), std::min({zone_side - 1, y.high, wy.high - south})};
}

void Window::find_zones(storage::Atlas& atlas, std::vector<std::size_t>& found) const {
    found.clear();
    const auto& zones = atlas.zones();
    const auto consider = [&](std::size_t zone) {
        if (in(zones[zone]).area() > 0) {
            found.push_back(zone);
        }
    };
    const std::int64_t west = storage::zone_of(bounds_[2].low);
    const std::int64_t east = storage::zone_of(bounds_[2].high);
    const std::int64_t south = storage::zone_of(bounds_[3].low);
    const std::int64_t north = storage::zone_of(bounds_[3].high);
    if (east < west || north < south) {
        return;
    }
    if ((east - west + 1) * (north - south + 1) * 4 > std::ssize(zones)) {
        for (std::size_t zone = 0; zone < zones.size(); ++zone) {
            consider(zone);
        }
        return;
    }
    for (std::int64_t gy = south; gy <= north; ++gy) {
        for (std::int64_t gx = west; gx <= east; ++gx) {
            if (const auto zone = atlas.zone_at(gx, gy)) {
                consider(*zone);
            }
        }
    }
    std::sort(found.begin(), found.end());
}

std::string Window::to_text() const {
    const auto end = [](int bound) { return std::abs(bound) == unbounded ? std::string() : std::to_string(bound); };
    return text::join(bounds_, ",", [&](const Interval& each) { return end(each.low) + ":" + end(each.high); });
}

Window Window::from_text(std::string_view text) {
    Window window;
    for (Interval& interval : window.bounds_) {
        for (int* bound : {&interval.low, &interval.high}) {
            const char* end = std::from_chars(text.data(), text.data() + text.size(), *bound).ptr;
            text.remove_prefix(std::min<std::size_t>(end - text.data() + 1, text.size()));
        }
    }
    return window;
}

} // namespace rpgdb::query
