#include "export_zx/saves.hpp"

#include "export_zx/packed_files.hpp"
#include "grammar/diagnostic.hpp"

#include <algorithm>

namespace rpgdb::zx {

namespace {

constexpr std::string_view names_prefix = "rpgname";
/// The first sector has this, the state's size, the layout, and a hash of the game.
constexpr std::string_view saves_signature = "rpgdb saves 1";
constexpr std::size_t sum_size = 4;
constexpr std::size_t copies = 2;

/// FNV-1a.
std::uint64_t hash_of(ByteSpan bytes) {
    std::uint64_t hash = 0xCBF29CE484222325U;
    for (const std::uint8_t byte : bytes) {
        hash = (hash ^ byte) * 0x100000001B3U;
    }
    return hash;
}

std::size_t as_stored(Checksum sums) {
    return sums.sum_of_sums | std::size_t{sums.sum} << 16U;
}

bool is_sound(ByteSpan copy, Checksum layout) {
    return number_at(copy, 0, sum_size) == as_stored(checksum(copy.subspan(sum_size), layout)) &&
           copy[sum_size] == copy.back();
}

bool is_blank(ByteSpan bytes) {
    return std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == 0; });
}

const DiskFile& file_named(const std::vector<DiskFile>& files, std::string_view name) {
    const auto file = std::ranges::find(files, name, &DiskFile::name);
    if (file == files.end() || file->body.empty() ||
        (name == saves_file_name && !chars_of(file->body).starts_with(saves_signature))) {
        throw Error("this disk holds no game of this rpgdb", "make one with `rpgdb export`");
    }
    return *file;
}

} // namespace

Checksum layout_of(std::string_view names) {
    const std::uint64_t hash = hash_of(bytes_of(names));
    // A sum that is not 0 makes a blank copy unsound.
    return {static_cast<std::uint16_t>(hash >> 48U | 1U), static_cast<std::uint16_t>(hash >> 32U)};
}

Checksum checksum(ByteSpan bytes, Checksum start) {
    for (const std::uint8_t byte : bytes) {
        start.sum += byte;
        start.sum_of_sums += start.sum;
    }
    return start;
}

std::size_t save_size(std::size_t state_size) {
    return round_up(sum_size + 1 + round_up(state_size, 32) + 1, sector_size);
}

Bytes write_saves(const SavedGames& saves, std::size_t state_size, ByteSpan game) {
    const Checksum layout = layout_of(saves.names);
    Bytes file;
    append(file, bytes_of(saves_signature));
    append(file, state_size, 2);
    append(file, as_stored(layout), sum_size);
    append(file, hash_of(game), 8);
    file.resize(sector_size);
    for (const Bytes& state : saves.states) {
        Bytes copy(sum_size + 1);
        append(copy, state);
        copy.resize(save_size(state_size));
        if (!state.empty()) {
            store(copy, 0, as_stored(checksum(ByteSpan(copy).subspan(sum_size), layout)), sum_size);
        }
        copy.resize(copies * copy.size());
        append(file, copy);
    }
    return file;
}

std::vector<DiskFile> write_names(std::string_view names) {
    return pack_into_files(names_prefix, names);
}

SavedGames read_saves(ByteSpan disk) {
    const std::vector<DiskFile> files = read_files(read_sectors(disk));
    const DiskFile* file = &file_named(files, saves_file_name);
    SavedGames saves{unpack_files(names_prefix, files)};
    const Checksum layout = layout_of(saves.names);
    const std::size_t state_size = word_at(file->body, saves_signature.size());
    const std::size_t size = save_size(state_size);
    if (number_at(file->body, saves_signature.size() + 2, sum_size) != as_stored(layout) ||
        file->body.size() != sector_size + saves.states.size() * copies * size) {
        throw Error("the disk's saves cannot be read, since the file that describes them is damaged");
    }
    for (int slot = 0; slot < image::save_slots; ++slot) {
        const ByteSpan both = ByteSpan(file->body).subspan(sector_size + slot * copies * size, copies * size);
        const ByteSpan first = both.first(size);
        const ByteSpan second = both.last(size);
        const bool second_is_older = static_cast<std::int8_t>(second.back() - first.back()) < 0;
        const ByteSpan newest =
            is_sound(first, layout) && (second_is_older || !is_sound(second, layout)) ? first : second;
        if (is_sound(newest, layout)) {
            append(saves.states.at(slot), newest.subspan(sum_size + 1, state_size));
        } else if (!is_blank(both)) {
            saves.damaged.push_back(slot + 1);
        }
    }
    return saves;
}

Bytes first_state(ByteSpan disk) {
    const std::vector<DiskFile> files = read_files(read_sectors(disk));
    Bytes state = file_named(files, ram_file_name).body;
    state.resize(word_at(file_named(files, saves_file_name).body, saves_signature.size()));
    return state;
}

Bytes with_save(ByteSpan disk, int slot, const Bytes& state) {
    SavedGames saves = read_saves(disk);
    saves.states.at(slot - 1) = state;
    const std::size_t size = copies * save_size(state.size());
    const std::size_t place = sector_size + (slot - 1) * size;
    const std::vector<DiskFile> files = read_files(read_sectors(disk));
    const DiskFile& old = file_named(files, saves_file_name);
    DiskFile renewed = old;
    std::copy_n(&write_saves(saves, state.size(), {}).at(place), size, &renewed.body.at(place));
    if (chars_of(disk).starts_with("SINCLAIR")) {
        std::vector<DiskFile> all = files;
        all[&old - files.data()] = renewed;
        return write_scl(all);
    }
    // A deleted file may have the same bytes, but it lies before the one that replaced it.
    Bytes changed(disk.begin(), disk.end());
    std::ranges::copy(renewed.body, &changed.at(chars_of(disk).rfind(chars_of(old.body))));
    return changed;
}

bool may_hold_saves(ByteSpan disk) {
    // The catalogue is not trusted: the saves are found by their first sector.
    for (std::string_view rest = chars_of(disk); rest.find(saves_signature) != std::string_view::npos;) {
        rest.remove_prefix(rest.find(saves_signature));
        if (rest.size() > sector_size) {
            const std::size_t size = save_size(word_at(bytes_of(rest), saves_signature.size()));
            if (!is_blank(bytes_of(rest.substr(sector_size, image::save_slots * copies * size)))) {
                return true;
            }
        }
        rest.remove_prefix(1);
    }
    return false;
}

} // namespace rpgdb::zx
