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

/// `keys` are those of the table that a reference names.
storage::Value decoded(const Words& words, const catalog::Type& type, const image::Image& image,
                       const std::vector<storage::Value>& keys) {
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
        std::vector<storage::Value> keys;
        if (const catalog::Table* named =
                type.is(catalog::Type::Kind::ref) ? catalog.find_table(type.table) : nullptr) {
            for (storage::Row& row : catalog.rows(*named)) {
                keys.push_back(std::move(row[named->key.at(0)]));
            }
        }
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

} // namespace rpgdb::compiler
