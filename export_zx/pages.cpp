#include "export_zx/pages.hpp"

#include <algorithm>

namespace rpgdb::zx {

namespace {

bool fits(std::size_t start, ByteSpan content, std::size_t alignment) {
    return round_up(start % image::page_size, alignment) + content.size() < image::page_size;
}

} // namespace

std::size_t Pages::add(ByteSpan content, std::size_t alignment) {
    bytes.resize(round_up(bytes.size(), alignment));
    append(bytes, content);
    return bytes.size() - content.size();
}

std::optional<std::size_t> Pages::add_in_gap(ByteSpan content, std::size_t alignment) {
    const auto gap = std::ranges::find_if(gaps_, [&](std::size_t start) { return fits(start, content, alignment); });
    if (gap == gaps_.end()) {
        return std::nullopt;
    }
    const std::size_t start = round_up(*gap, alignment);
    std::ranges::copy(content, &bytes[start]);
    *gap = start + content.size();
    return start;
}

std::size_t Pages::add_anywhere(ByteSpan content, std::size_t alignment) {
    const auto start = keeps_order ? std::nullopt : add_in_gap(content, alignment);
    return start ? *start : add(content, alignment);
}

std::size_t Pages::add_whole(ByteSpan content, std::size_t alignment) {
    if (const auto start = add_in_gap(content, alignment)) {
        return *start;
    }
    if (!fits(bytes.size(), content, alignment)) {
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
