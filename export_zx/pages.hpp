// The pages of a game, as they are filled.
#pragma once

#include "export_zx/budget.hpp"
#include "export_zx/bytes.hpp"

#include <optional>

namespace rpgdb::zx {

class Pages {
public:
    /// Of a directory, which has a far address in each.
    static constexpr std::size_t entry_size = 4;

    /// Only add_whole() takes gaps: in a small pool, what is added together must lie together.
    bool keeps_order = false;
    Bytes bytes;
    /// Each with its far address.
    std::vector<Consumer> consumers;

    [[nodiscard]] std::size_t room_in_page() const { return image::page_size - bytes.size() % image::page_size; }

    /// These give the far address. The first adds at the end, and may run across pages. The second takes a gap if one
    /// holds it. So does the third, for a page at most, which it keeps within one.
    std::size_t add(ByteSpan content, std::size_t alignment = 1);
    std::size_t add_anywhere(ByteSpan content, std::size_t alignment = 1);
    std::size_t add_whole(ByteSpan content, std::size_t alignment = 1);

    [[nodiscard]] std::size_t add_directory(std::string name, std::size_t entries);
    void set_entry(std::size_t directory, std::size_t entry, std::size_t far_address) {
        store(bytes, directory + entry * entry_size, far_address, 3);
    }

    /// What is left of the last page becomes a gap.
    void start_page();
    /// So that what comes next does not lie among unrelated things.
    void forget_gaps() { gaps_.clear(); }

    void charge(std::string kind, std::string name, std::size_t size, std::size_t far_address);

private:
    [[nodiscard]] std::optional<std::size_t> add_in_gap(ByteSpan content, std::size_t alignment);

    /// Where each begins. It ends with its page.
    std::vector<std::size_t> gaps_;
};

} // namespace rpgdb::zx
