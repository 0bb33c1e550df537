#include "dbms/compiler/range.hpp"

#include <algorithm>

namespace rpgdb::compiler {

Range Range::only(int word) {
    return word == image::null_number ? Range{.null = true} : Range{word, word};
}

bool Range::contains(int word) const {
    return word == image::null_number ? null : word >= low && word <= high && (word != 0 || !skips_zero);
}

std::optional<int> Range::single() const {
    if (null) {
        return has_numbers() ? std::nullopt : std::optional<int>(image::null_number);
    }
    return low == high ? std::optional(low) : std::nullopt;
}

Range Range::without(int word) const {
    Range rest = *this;
    rest.null = null && word != image::null_number;
    rest.low += word == low ? 1 : 0;
    rest.high -= word == high ? 1 : 0;
    rest.skips_zero = skips_zero || word == 0;
    return both(rest, rest);
}

Range either(const Range& a, const Range& b) {
    const Range& first = a.has_numbers() ? a : b;
    const Range& second = b.has_numbers() ? b : a;
    const Range hull{std::min(first.low, second.low), std::max(first.high, second.high), a.null || b.null,
                     !a.contains(0) && !b.contains(0)};
    return both(hull, hull);
}

// The result is in the one form that operator== can compare.
Range both(const Range& a, const Range& b) {
    Range common{std::max(a.low, b.low), std::min(a.high, b.high), a.null && b.null};
    if (a.skips_zero || b.skips_zero) {
        common.low += common.low == 0 ? 1 : 0;
        common.high -= common.high == 0 ? 1 : 0;
        common.skips_zero = common.low < 0 && common.high > 0;
    }
    return common.has_numbers() ? common : Range{.null = common.null};
}

std::string to_text(const Range& range) {
    return range.low == range.high ? std::to_string(range.low)
                                   : std::to_string(range.low) + ".." + std::to_string(range.high);
}

} // namespace rpgdb::compiler
