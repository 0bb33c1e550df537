// The notes are records that end in NUL. A record's first letter is its kind.
#include "export_zx/host_notes.hpp"

#include "export_zx/packed_files.hpp"
#include "export_zx/saves.hpp"
#include "export_zx/texts.hpp"
#include "grammar/diagnostic.hpp"

#include <algorithm>

namespace rpgdb::zx {

namespace {

constexpr std::string_view notes_prefix = "rpghost";
constexpr std::string_view notes_signature = "rpgdb 1";

enum Record : char {
    verb_record = 'v',
    list_record = 'l',
    name_record = 'n',
    symbol_record = 's',
    owner_record = 'o',
    texts_record = 't'
};

} // namespace

std::vector<DiskFile> write_host_notes(const image::Image& image, const Symbols& symbols,
                                       const std::vector<Consumer>& pages) {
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
    std::string_view last_owner;
    for (const Consumer& consumer : pages) {
        if (consumer.kind == "rule" && consumer.name != last_owner) {
            add(owner_record, std::to_string(consumer.far_address) + ' ' + consumer.name);
            last_owner = consumer.name;
        }
    }
    add(texts_record, std::to_string(image.texts.size()));
    return pack_into_files(notes_prefix, notes);
}

HostNotes read_host_notes(const std::vector<DiskFile>& files) {
    const std::string content = unpack_files(notes_prefix, files);
    if (content.c_str() != notes_signature) {
        throw Error("this disk holds no game of this rpgdb", "make one with `rpgdb export`");
    }
    HostNotes notes;
    if (const auto program = std::ranges::find(files, "rpgdb", &DiskFile::name); program != files.end()) {
        notes.runtime.code = program->body;
    }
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
            notes.runtime.symbols.values[rest.substr(0, space)] = std::atoi(&rest[space]) & 0xFFFF;
        } else if (kind == owner_record && space != std::string::npos) {
            notes.owners[std::atoi(rest.c_str())] = rest.substr(space + 1);
        } else if (kind == texts_record) {
            std::vector<DiskFile> pages = files;
            std::erase_if(pages, [](const DiskFile& file) { return file.name <= saves_file_name; });
            notes.outline.texts = read_texts(notes.runtime, join_files(ram_file_name, files),
                                             join_files("rpgdata", pages), std::atoi(rest.c_str()));
            notes.outline.is_real_time = notes.runtime.read("game_is_real_time", 1)[0] != 0;
        } else {
            throw Error("the disk's file " + std::string(notes_prefix) + "A is damaged", "export the game again");
        }
    }
    return notes;
}

} // namespace rpgdb::zx
