#include "export_zx/trdos.hpp"

#include "grammar/diagnostic.hpp"

#include <algorithm>
#include <numeric>

namespace rpgdb::zx {

namespace {

constexpr std::size_t track_size = sectors_per_track * sector_size;
constexpr std::size_t full_disk_size = track_size + disk_sectors * sector_size;
constexpr std::size_t largest_disk_size = track_size * 2 * 84;

constexpr std::size_t max_files = 128;
constexpr std::size_t name_size = 8;
constexpr std::size_t entry_size = 16;
/// An entry without the file's position.
constexpr std::size_t header_size = 14;
constexpr std::uint8_t deleted_mark = 1;

constexpr std::size_t volume = 8 * sector_size;
constexpr std::size_t volume_first_free = volume + 0xE1;
constexpr std::size_t volume_geometry = volume + 0xE3;
constexpr std::size_t volume_file_count = volume + 0xE4;
constexpr std::size_t volume_free_sectors = volume + 0xE5;
constexpr std::size_t volume_signature = volume + 0xE7;
constexpr std::size_t volume_password = volume + 0xEA;
constexpr std::size_t volume_label = volume + 0xF5;
constexpr std::uint8_t two_sides_80_cylinders = 0x16;
constexpr std::uint8_t trdos_signature = 0x10;

constexpr std::string_view scl_signature = "SINCLAIR";

std::string padded_name(std::string_view name) {
    std::string padded(name);
    padded.resize(name_size, ' ');
    return padded;
}

Bytes header_of(const DiskFile& file) {
    if (file.body.size() > max_file_sectors * sector_size) {
        throw std::logic_error("a file is too long for TR-DOS");
    }
    Bytes header;
    append(header, bytes_of(padded_name(file.name)));
    append(header, file.type);
    append(header, file.start, 2);
    append(header, file.length, 2);
    append(header, file.body.size() / sector_size);
    return header;
}

DiskFile file_from(ByteSpan header, ByteSpan image, std::size_t offset) {
    std::string name(chars_of(header.first(name_size)));
    name.erase(name.find_last_not_of(' ') + 1);
    const std::size_t size = header[header_size - 1] * sector_size;
    if (offset + size > image.size()) {
        throw Error("the disk ends in the middle of its file '" + name + "'", "copy or export it again");
    }
    const ByteSpan body = image.subspan(offset, size);
    return {name, static_cast<char>(header[name_size]), word_at(header, name_size + 1), word_at(header, name_size + 3),
            Bytes(body.begin(), body.end())};
}

void store_position(Bytes& disk, std::size_t at, std::size_t offset) {
    store(disk, at, offset % track_size / sector_size, 1);
    store(disk, at + 1, offset / track_size, 1);
}

bool fit_a_disk(const std::vector<DiskFile>& files) {
    std::size_t size = track_size;
    for (const DiskFile& file : files) {
        size += file.body.size();
    }
    return files.size() <= max_files && size <= full_disk_size;
}

std::vector<DiskFile> read_scl(ByteSpan image) {
    const std::size_t headers = scl_signature.size() + 1;
    const std::size_t count = image.size() < headers ? 0 : image[headers - 1];
    std::size_t offset = headers + count * header_size;
    if (offset > image.size()) {
        throw Error("the disk ends in the middle of its catalogue", "copy or export it again");
    }
    std::vector<DiskFile> files;
    for (std::size_t i = 0; i < count; ++i) {
        files.push_back(file_from(image.subspan(headers + i * header_size, header_size), image, offset));
        offset += files.back().body.size();
    }
    if (!fit_a_disk(files)) {
        throw Error("the .scl holds more than a TR-DOS disk can");
    }
    return files;
}

} // namespace

DiskFile code_file(std::string name, std::size_t address, ByteSpan content) {
    DiskFile file{std::move(name), 'C', address, content.size(), Bytes(content.begin(), content.end())};
    file.body.resize(round_up(content.size(), sector_size));
    return file;
}

DiskFile basic_file(std::string name, ByteSpan program, int first_line) {
    constexpr std::size_t autostart_mark = 0xAA80;
    DiskFile file{std::move(name), 'B', program.size(), program.size(), Bytes(program.begin(), program.end())};
    append(file.body, autostart_mark, 2);
    append(file.body, first_line, 2);
    file.body.resize(round_up(file.body.size(), sector_size));
    return file;
}

Bytes join_files(std::string_view prefix, const std::vector<DiskFile>& files) {
    std::map<std::string, ByteSpan> parts;
    for (const DiskFile& file : files) {
        if (file.name.starts_with(prefix)) {
            parts[file.name] = ByteSpan(file.body).first(std::min(file.length, file.body.size()));
        }
    }
    Bytes content;
    for (const auto& [name, part] : parts) {
        append(content, part);
    }
    return content;
}

Bytes write_hobeta(const DiskFile& file) {
    Bytes hobeta = header_of(file);
    hobeta.insert(hobeta.end() - 1, 0);
    append(hobeta, 105 + 257 * std::accumulate(hobeta.begin(), hobeta.end(), std::size_t{0}), 2);
    append(hobeta, file.body);
    return hobeta;
}

Bytes write_trd(const std::vector<DiskFile>& files, std::string_view label) {
    if (!fit_a_disk(files)) {
        throw std::logic_error("the files do not fit a disk");
    }
    Bytes disk(full_disk_size);
    std::size_t offset = track_size;
    std::size_t entry = 0;
    for (const DiskFile& file : files) {
        std::ranges::copy(header_of(file), &disk[entry]);
        store_position(disk, entry + header_size, offset);
        std::ranges::copy(file.body, disk.data() + offset);
        offset += file.body.size();
        entry += entry_size;
    }
    store_position(disk, volume_first_free, offset);
    disk[volume_geometry] = two_sides_80_cylinders;
    store(disk, volume_file_count, files.size(), 1);
    store(disk, volume_free_sectors, (full_disk_size - offset) / sector_size, 2);
    disk[volume_signature] = trdos_signature;
    std::fill_n(&disk[volume_password], 9, ' ');
    std::ranges::copy(padded_name(label), &disk[volume_label]);
    return disk;
}

Bytes write_scl(const std::vector<DiskFile>& files) {
    Bytes image;
    append(image, bytes_of(scl_signature));
    append(image, files.size());
    for (const DiskFile& file : files) {
        append(image, header_of(file));
    }
    for (const DiskFile& file : files) {
        append(image, file.body);
    }
    append(image, std::accumulate(image.begin(), image.end(), std::size_t{0}), 4);
    return image;
}

Bytes read_sectors(ByteSpan image) {
    if (chars_of(image).starts_with(scl_signature)) {
        return write_trd(read_scl(image), "");
    }
    if (image.size() < volume + sector_size || image.size() > largest_disk_size ||
        image[volume_signature] != trdos_signature) {
        throw Error("this is not a TR-DOS disk", "give a .trd or an .scl that `rpgdb export` has written");
    }
    // Padding would hide a file that has been cut short.
    static_cast<void>(read_files(image));
    Bytes sectors(image.begin(), image.end());
    sectors.resize(std::max(sectors.size(), full_disk_size));
    return sectors;
}

std::vector<DiskFile> read_files(ByteSpan sectors) {
    std::vector<DiskFile> files;
    for (std::size_t at = 0; at < max_files * entry_size && sectors[at] != 0; at += entry_size) {
        if (const ByteSpan entry = sectors.subspan(at, entry_size); entry[0] != deleted_mark) {
            files.push_back(
                file_from(entry, sectors, entry[header_size] * sector_size + entry[header_size + 1] * track_size));
        }
    }
    return files;
}

} // namespace rpgdb::zx
