#include "shell/screens/recall.hpp"

#include "dbms/storage/files.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"

#include <fstream>

namespace rpgdb::screens {
namespace {

constexpr std::size_t most_entries = 2000;
constexpr std::size_t longest_entry = 100000;

/// The later lines of an entry start with a tab.
std::string as_stored(const std::string& text) {
    std::string stored = text.starts_with('\t') ? " " : "";
    for (const char byte : text) {
        stored.append(1, byte).append(byte == '\n' ? "\t" : "");
    }
    return stored + '\n';
}

} // namespace

Recall::Recall() {
    const char* state = std::getenv("XDG_STATE_HOME");
    const char* home = std::getenv("HOME");
    const bool has_state = state != nullptr && *state != '\0';
    if (!has_state && home == nullptr) {
        return;
    }
    const std::string folder = (has_state ? state : std::string(home) + "/.local/state") + "/rpgdb";
    if (std::error_code ignored; std::filesystem::create_directories(folder, ignored)) {
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all, ignored);
    }
    path_ = folder + "/history";
    std::ifstream file(path_);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with('\t') && !entries_.empty()) {
            entries_.back() += line.replace(0, 1, "\n");
        } else if (!line.empty()) {
            entries_.push_back(line);
        }
    }
    if (entries_.size() > 2 * most_entries) {
        entries_.erase(entries_.begin(), entries_.end() - most_entries);
        try {
            storage::write_file(path_, text::join(entries_, "", as_stored));
        } catch (const Error&) {
            path_.clear();
        }
    }
}

void Recall::add(const std::string& text) {
    if (text.empty() || (!entries_.empty() && entries_.back() == text)) {
        return;
    }
    entries_.push_back(text);
    if (text.size() <= longest_entry) {
        std::ofstream(path_, std::ios::app) << as_stored(text);
    }
}

std::optional<std::size_t> Recall::find(const std::string& text, std::size_t limit) const {
    const std::string sought = text::lower(text);
    while (limit-- > 0) {
        if (text::lower(entries_[limit]).find(sought) != std::string::npos) {
            return limit;
        }
    }
    return std::nullopt;
}

} // namespace rpgdb::screens
