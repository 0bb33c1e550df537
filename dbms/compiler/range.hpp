#pragma once

#include "dbms/image/image.hpp"

#include <optional>

namespace rpgdb::compiler {

/// Numbers lie within plus and minus this, which leaves one word for NULL.
inline constexpr int max_number = 32767;

/// The words that a value may be. A NULL row or text is plain 0 here; only a NULL number needs a flag.
struct Range {
    int low = 1;
    int high = 0;
    bool null = false;
    /// 0 is ruled out, though it may lie between the ends.
    bool skips_zero = false;

    [[nodiscard]] static Range only(int word);
    [[nodiscard]] static Range any_number() { return {-max_number, max_number}; }

    [[nodiscard]] bool has_numbers() const { return low <= high; }
    [[nodiscard]] bool empty() const { return !has_numbers() && !null; }
    [[nodiscard]] bool contains(int word) const;
    /// Whether its numbers all lie in first..last.
    [[nodiscard]] bool within(int first, int last) const { return !has_numbers() || (low >= first && high <= last); }
    [[nodiscard]] std::optional<int> single() const;
    [[nodiscard]] Range without(int word) const;

    bool operator==(const Range&) const = default;
};

[[nodiscard]] Range either(const Range& a, const Range& b);
[[nodiscard]] Range both(const Range& a, const Range& b);

[[nodiscard]] std::string to_text(const Range& range);

} // namespace rpgdb::compiler
