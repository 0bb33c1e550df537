#include "dbms/exchange/table_guess.hpp"

#include "dbms/catalog/values.hpp"
#include "dbms/exchange/values.hpp"
#include "grammar/text.hpp"
#include "grammar/token.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace rpgdb::exchange {
namespace {

bool is_plain_key(std::string_view text) {
    return text.size() <= catalog::max_key_bytes && text.find_first_not_of("0123456789") != std::string_view::npos &&
           name_from(text) == text::lower(text);
}

/// How a column called id is declared. A repeated id is a fault that the import reports, as in any other table.
class KeyGuess {
public:
    void see(std::string_view id) {
        is_whole_ = is_whole_ && !id.empty();
        are_names_ = are_names_ && is_plain_key(id);
    }

    [[nodiscard]] std::string declaration(const catalog::Type& type) const {
        return !is_whole_ ? to_text(type) : are_names_ ? "KEY" : to_text(type) + " PRIMARY KEY";
    }

private:
    bool is_whole_ = true;
    bool are_names_ = true;
};

} // namespace

TableGuess guess_table(Sheet& sheet, const std::string& name, Notes& notes) {
    const std::vector<Field>& header = sheet.header().fields;
    const std::optional<std::size_t> id = sheet.find("id");
    const std::optional<std::size_t> title = id ? std::nullopt : sheet.find("name");
    std::vector<TypeGuess> types(header.size());
    KeyGuess key;
    bool all_named = title.has_value();
    Faults faults;
    for (Record record; sheet.next(record, faults);) {
        for (std::size_t field = 0; field < header.size(); ++field) {
            types[field].see(record.fields[field], sheet.dialect());
        }
        if (id) {
            key.see(record.fields[*id].text());
        }
        if (all_named) {
            const std::string made = name_from(record.fields[*title].text());
            all_named = !made.empty() && made.size() * 2 <= catalog::max_key_bytes;
        }
    }
    faults.raise();
    sheet.rewind();

    TableGuess guess;
    std::vector<std::string> lines(all_named ? 1 : 0, "id KEY");
    std::set<std::string> taken;
    for (std::size_t field = 0; field < header.size(); ++field) {
        std::string stem = field == id ? "id" : name_from(header[field].text());
        if (stem.empty() && types[field].is_empty()) {
            guess.columns.emplace_back();
            continue;
        }
        stem = stem.empty() ? fmt::format("column_{}", field + 1) : stem;
        std::string column = stem;
        for (int twin = 2; !taken.insert(column).second; ++twin) {
            column = fmt::format("{}_{}", stem, twin);
        }
        const catalog::Type type = types[field].type();
        lines.push_back(grammar::spell_name(column) + " " + (field == id ? key.declaration(type) : to_text(type)));
        if (const auto odd = types[field].odd_one()) {
            notes.push_back(
                fmt::format("{} is TEXT, because of '{}' at {}", column, odd->text(), position_of(odd->where)));
        }
        guess.columns.push_back(std::move(column));
    }
    guess.definition =
        fmt::format("CREATE TABLE {} (\n  {}\n);\n", grammar::spell_name(name), text::join(lines, ",\n  "));
    notes.push_back(fmt::format("made the table {} ({})", name, text::join(lines)));
    return guess;
}

} // namespace rpgdb::exchange
