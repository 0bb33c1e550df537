// A game's state as rows again.
#include "dbms/catalog/dice.hpp"
#include "dbms/compiler/compiler.hpp"
#include "dbms/compiler/content.hpp"

namespace rpgdb::compiler {

namespace {

std::vector<const image::ColumnLayout*> state_of(const image::Image& image, const catalog::Table& table,
                                                 const catalog::Column& column) {
    std::vector<const image::ColumnLayout*> words;
    for (const std::string& suffix : word_suffixes(column.domain.type)) {
        for (const image::ColumnLayout& layout : image.columns) {
            if (layout.place == image::ColumnLayout::Place::state && layout.table == table.name &&
                layout.column == column.name + suffix) {
                words.push_back(&layout);
            }
        }
    }
    return words;
}

std::vector<std::string> keys_named_by(const catalog::Catalog& catalog, const catalog::Type& type) {
    return type.is(catalog::Type::Kind::ref) ? catalog.keys(type.table) : std::vector<std::string>{};
}

/// `keys` are those of the table that a reference names.
storage::Value decoded(const Words& words, const catalog::Type& type, const image::Image& image,
                       const std::vector<std::string>& keys) {
    if (words[0] == null_word(type)) {
        return {};
    }
    switch (type.kind) {
    case catalog::Type::Kind::text: return image.texts.at(words[0] - 1).content;
    case catalog::Type::Kind::ref: return keys.at(words[0] - 1);
    case catalog::Type::Kind::dice: return catalog::to_text(catalog::Dice{words[1], words[0], words[2]});
    default: return std::int64_t{words[0]};
    }
}

} // namespace

std::vector<storage::Row> rows_in_play(const catalog::Catalog& catalog, const catalog::Table& table,
                                       const image::Image& image, const StateReader& read) {
    std::vector<storage::Row> rows = catalog.rows(table);
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const catalog::Type& type = table.columns[column].domain.type;
        const std::vector<const image::ColumnLayout*> state = state_of(image, table, table.columns[column]);
        if (state.empty()) {
            continue;
        }
        const std::vector<std::string> keys = keys_named_by(catalog, type);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            Words words;
            for (const image::ColumnLayout* layout : state) {
                words.push_back(read(*layout, static_cast<image::Row>(row + 1)));
            }
            rows[row][column] = decoded(words, type, image, keys);
        }
    }
    return rows;
}

std::map<std::string, std::vector<storage::Row>> logged_rows(const catalog::Catalog& catalog, const image::Image& image,
                                                             std::span<const std::int16_t> entries) {
    std::map<std::string, std::vector<storage::Row>> tables;
    std::map<std::string, std::vector<std::string>> keys;
    for (const std::string& name : image.logs) {
        if (const catalog::Table* table = catalog.find_table(name)) {
            tables[name] = catalog.rows(*table);
            for (const catalog::Column& column : table->columns) {
                keys[column.domain.type.table] = keys_named_by(catalog, column.domain.type);
            }
        }
    }
    for (; !entries.empty(); entries = entries.subspan(2 + entries[1])) {
        if (const catalog::Table* table = catalog.find_table(image.logs.at(entries[0]))) {
            storage::Row& row = tables[table->name].emplace_back();
            const std::int16_t* word = entries.data() + 2;
            for (const catalog::Column& column : table->columns) {
                const catalog::Type& type = column.domain.type;
                const Words words(word, word + word_suffixes(type).size());
                row.push_back(decoded(words, type, image, keys[type.table]));
                word += words.size();
            }
        }
    }
    return tables;
}

} // namespace rpgdb::compiler
