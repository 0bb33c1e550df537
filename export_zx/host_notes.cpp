// The notes are records that end in NUL. A record's first letter is its kind.
#include "export_zx/host_notes.hpp"

#include "grammar/diagnostic.hpp"

#include <algorithm>

namespace rpgdb::zx {

namespace {

constexpr std::string_view notes_prefix = "rpghost";
constexpr std::string_view notes_signature = "rpgdb 1";

enum Record : char { verb_record = 'v', list_record = 'l', name_record = 'n', symbol_record = 's' };

} // namespace

std::vector<DiskFile> write_host_notes(const image::Image& image, const Symbols& symbols) {
    std::string notes = std::string(notes_signature) + '\0';
    const auto add = [&](Record kind, const std::string& content) {
        notes += static_cast<char>(kind) + content + '\0';
    };
    for (const image::Verb& verb : image.verbs) {
        add(verb_record, verb.id);
    }
    for (const auto& list : image.names) {
        add(list_record, "");
        for (const std::string& name : list) {
            add(name_record, name);
        }
    }
    for (const auto& [name, value] : symbols.values) {
        add(symbol_record, name + ' ' + std::to_string(value));
    }

    constexpr std::size_t part_size = max_file_sectors * sector_size;
    std::vector<DiskFile> files;
    for (std::size_t at = 0; at < notes.size(); at += part_size) {
        const std::string name = std::string(notes_prefix) + static_cast<char>('A' + files.size());
        files.push_back(code_file(name, 0, bytes_of(std::string_view(notes).substr(at, part_size))));
    }
    return files;
}

HostNotes read_host_notes(const std::vector<DiskFile>& files) {
    std::string content;
    for (const DiskFile& file : files) {
        if (file.name.starts_with(notes_prefix)) {
            content += chars_of(file.body).substr(0, file.length);
        }
    }
    if (content.c_str() != notes_signature) {
        throw Error("this disk holds no game of this rpgdb", "make one with `rpgdb export`");
    }
    HostNotes notes;
    for (std::size_t at = notes_signature.size() + 1; at < content.size();) {
        const char kind = content[at];
        const std::string rest = content.c_str() + at + 1;
        at += rest.size() + 2;
        if (kind == verb_record) {
            notes.outline.verbs.push_back({rest});
        } else if (kind == list_record) {
            notes.outline.names.emplace_back();
        } else if (kind == name_record && !notes.outline.names.empty()) {
            notes.outline.names.back().push_back(rest);
        } else if (const std::size_t space = rest.find(' '); kind == symbol_record && space != std::string::npos) {
            notes.symbols.values[rest.substr(0, space)] = std::atoi(&rest[space]) & 0xFFFF;
        } else {
            throw Error("the disk's file " + std::string(notes_prefix) + "A is damaged", "export the game again");
        }
    }
    return notes;
}

} // namespace rpgdb::zx
