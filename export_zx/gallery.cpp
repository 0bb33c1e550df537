#include "export_zx/gallery.hpp"

namespace rpgdb::zx {

Gallery::Gallery(const image::Image& image, Runtime& runtime, bool is_pool_small)
    : image_(image), runtime_(runtime), is_pool_small_(is_pool_small), is_placed_(image.pictures.size() + 1) {
    std::map<std::pair<std::string, image::Rarity>, std::vector<int>> by_name;
    for (int number = 1; const image::Picture& picture : image.pictures) {
        by_name[{picture.id.substr(0, picture.id.find('_')), picture.rarity}].push_back(number++);
    }
    for (auto& [name, pictures] : by_name) {
        families_.push_back({name.second, std::move(pictures)});
    }
}

const PictureProgram& Gallery::program_of(int picture) {
    const auto [entry, is_new] = programs_.try_emplace(picture);
    if (const image::Picture& drawn = image_.pictures[picture - 1]; is_new) {
        const bool spares_time = !is_pool_small_ && drawn.rarity == image::Rarity::scenery;
        entry->second = picture_program(drawn, runtime_.symbols, spares_time ? Thrift::time : Thrift::room);
    }
    return entry->second;
}

std::size_t Gallery::size_of(const Family& family) {
    std::size_t size = 0;
    for (const int picture : family.pictures) {
        size +=
            is_placed_[picture] || image_.pictures[picture - 1].pixels.empty() ? 0 : program_of(picture).bytes.size();
    }
    return size;
}

std::size_t Gallery::place_directory(Pages& pages) {
    directory_ = pages.add_directory("pictures", image_.pictures.size() + 1);
    runtime_.patch("game_pictures", directory_, 3);
    return directory_;
}

void Gallery::place(Pages& pages, const Family& family) {
    for (const int number : family.pictures) {
        const image::Picture& picture = image_.pictures[number - 1];
        if (is_placed_[number]) {
            continue;
        }
        is_placed_[number] = true;
        if (picture.pixels.empty() && empty_picture_) {
            pages.set_entry(directory_, number, *empty_picture_);
            continue;
        }
        const std::size_t start = append_picture(pages.bytes, program_of(number), runtime_.symbols);
        pages.set_entry(directory_, number, start);
        if (picture.pixels.empty()) {
            empty_picture_ = start;
        } else {
            pages.charge("picture", picture.id, pages.bytes.size() - start, start);
        }
    }
}

void Gallery::place(Pages& pages, image::Rarity rarity) {
    constexpr std::size_t room_for_page_turns = 32;
    constexpr std::size_t room_on_disk = 560'000;
    const bool keeps_whole = is_pool_small_ || rarity == image::Rarity::rare;
    std::multimap<std::size_t, const Family*> by_size;
    std::size_t total = 0;
    for (const Family& family : families_) {
        if (family.rarity == rarity) {
            total += by_size.emplace(keeps_whole ? size_of(family) : 0, &family)->first;
        }
    }
    // Padding is less than what follows it.
    const bool may_pad = pages.bytes.size() + 2 * total < room_on_disk;
    for (const auto& [size, family] : by_size) {
        if (may_pad && size != 0 && size % image::page_size + room_for_page_turns > pages.room_in_page()) {
            pages.start_page();
        }
        place(pages, *family);
    }
}

} // namespace rpgdb::zx
