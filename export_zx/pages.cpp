#include "export_zx/pages.hpp"

#include <algorithm>

namespace rpgdb::zx {

std::size_t Pages::add(ByteSpan content, std::size_t alignment) {
    bytes.resize(round_up(bytes.size(), alignment));
    append(bytes, content);
    return bytes.size() - content.size();
}

std::size_t Pages::add_whole(ByteSpan content, std::size_t alignment) {
    const auto fits = [&](std::size_t start) {
        return round_up(start % image::page_size, alignment) + content.size() < image::page_size;
    };
    if (const auto gap = std::ranges::find_if(gaps_, fits); gap != gaps_.end()) {
        const std::size_t start = round_up(*gap, alignment);
        std::ranges::copy(content, &bytes[start]);
        *gap = start + content.size();
        return start;
    }
    if (!fits(bytes.size())) {
        start_page();
    }
    return add(content, alignment);
}

std::size_t Pages::add_directory(std::string name, std::size_t entries) {
    const std::size_t start = add(Bytes(entries * entry_size), entry_size);
    charge("directory", std::move(name), entries * entry_size, start);
    return start;
}

void Pages::start_page() {
    if (bytes.size() % image::page_size != 0) {
        gaps_.push_back(bytes.size());
        bytes.resize(round_up(bytes.size(), image::page_size));
    }
}

void Pages::charge(std::string kind, std::string name, std::size_t size, std::size_t far_address) {
    consumers.push_back({std::move(kind), std::move(name), size, far_address});
}

} // namespace rpgdb::zx
