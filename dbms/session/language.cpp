#include "dbms/session/language.hpp"

#include "dbms/exchange/sheet.hpp"
#include "grammar/text.hpp"
#include "grammar/token.hpp"
#include "schemas/schemas.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::session {
namespace {

std::string without_returns(std::string text) {
    std::erase(text, '\r');
    return text;
}

/// Whether it has a letter outside its braces.
bool has_words(std::string_view text) {
    for (bool in_braces = false; !text.empty();) {
        const char32_t letter = text::take_letter(text);
        in_braces = letter == '{' || (in_braces && letter != '}');
        if (!in_braces && letter > '9' && letter != '_' && text::is_name_letter(letter)) {
            return true;
        }
    }
    return false;
}

} // namespace

Language::Language(query::World& world, const std::string& code) : world_(world), code_(text::lower(code)) {
    if (code_.empty() || code_.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
        throw Error(fmt::format("'{}' is not the code of a language", code), "write it like ru or pt-br");
    }
    for (const auto& [rest, content] : schemas::files_in(fmt::format("lang/{}.csv", code_))) {
        const Source file{code_, std::string(content)};
        exchange::Sheet sheet(file, {"source", "text"});
        exchange::Faults faults;
        for (exchange::Record record; sheet.next(record, faults);) {
            entries_[std::string(record.fields[0].text())].text = record.fields[1].text();
        }
        faults.raise();
    }
    const std::string& table = world.catalog().table("translations").sql_name;
    for (const storage::Row& row :
         world.connection().rows("SELECT source, text, place FROM " + table + " WHERE lang = ?", storage::Row{code_})) {
        Entry& entry = entries_[without_returns(storage::to_text(row[0]))];
        entry.text = storage::is_null(row[1]) ? entry.text : storage::to_text(row[1]);
        entry.place = storage::to_text(row[2]);
    }
}

void Language::require_known() const {
    if (entries_.empty() && code_ != own_language(world_)) {
        std::set<std::string> codes;
        for (const storage::Row& row : world_.connection().rows("SELECT DISTINCT lang FROM translations")) {
            codes.insert(storage::to_text(row[0]));
        }
        for (const auto& [file, content] : schemas::files_in("lang/")) {
            codes.emplace(file.substr(0, file.find('.')));
        }
        throw Error(
            fmt::format("nothing is translated into '{}'", code_),
            fmt::format("there is {}; `rpgdb translate` starts another", text::join({codes.begin(), codes.end()})));
    }
}

compiler::Translate Language::translator() {
    return [this](const std::string& source, const std::string& origin) {
        const auto entry = entries_.find(source);
        const bool is_translated = entry != entries_.end() && entry->second.text;
        if (!is_translated && has_words(source)) {
            missing_.emplace(source, origin);
        }
        if (entry != entries_.end() ? entry->second.place.has_value() : has_words(source)) {
            asked_.emplace(source, origin);
        }
        return is_translated ? *entry->second.text : source;
    };
}

Language::Phrases Language::stale() const {
    Phrases stale;
    for (const auto& [source, entry] : entries_) {
        if (entry.place && !asked_.contains(source)) {
            stale.emplace(source, *entry.place);
        }
    }
    // A text that no game can reach today, for want of some row, is not stale.
    const catalog::Catalog& catalog = world_.catalog();
    for (const catalog::Table* table : stale.empty() ? std::vector<const catalog::Table*>{} : catalog.tables()) {
        for (const storage::Row& row :
             table->name == "translations" ? std::vector<storage::Row>{} : catalog.rows(*table)) {
            for (const storage::Value& value : row) {
                if (const auto* text = std::get_if<std::string>(&value)) {
                    stale.erase(without_returns(*text));
                }
            }
        }
    }
    std::unordered_set<std::string> quoted;
    for (const catalog::Definition& each : catalog.definitions().all()) {
        if (stale.empty() || each.kind == catalog::Definition::Kind::remark) {
            continue;
        }
        Span rest = each.statement().span;
        for (auto token = grammar::read_token(rest); token.kind != grammar::Token::Kind::end;
             token = grammar::read_token(rest)) {
            if (token.kind == grammar::Token::Kind::text) {
                quoted.insert(without_returns(std::string(Span{rest.source, token.begin, token.end}.text())));
            }
            rest.begin = token.end;
        }
    }
    std::erase_if(stale, [&](const auto& phrase) { return quoted.contains(text::quote(phrase.first)); });
    return stale;
}

std::optional<std::string> Language::remark() const {
    const std::size_t missing = code_ == own_language(world_) ? 0 : missing_.size();
    const std::size_t stale_rows = stale().size();
    if (missing + stale_rows == 0) {
        return std::nullopt;
    }
    return fmt::format("{}: {} missing, {} stale; `rpgdb translate --dry-run` lists them", code_,
                       exchange::counted(missing, "text"), stale_rows);
}

std::string own_language(query::World& world) {
    const catalog::Table* game = world.catalog().find_table("game");
    return game == nullptr || !game->find("lang")
               ? ""
               : text::lower(storage::to_text(world.connection().value("SELECT lang FROM game")));
}

} // namespace rpgdb::session
