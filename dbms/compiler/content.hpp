// A world's rows as machine words.
//
// A value is one word, but for a cell (zone, y * 256 + x) and dice (sides, count, bonus). The first word tells NULL:
// it is image::null_number for a number or a boolean, and 0 for all else.
#pragma once

#include "dbms/catalog/catalog.hpp"
#include "dbms/compiler/options.hpp"
#include "dbms/compiler/range.hpp"
#include "dbms/compiler/survey.hpp"
#include "dbms/image/assembler.hpp"

#include <unordered_map>

namespace rpgdb::compiler {

/// Something that rules can change: the map, a state column or a variable.
enum class Location : int { map = 0 };

using Words = std::vector<int>;

[[nodiscard]] int null_word(const catalog::Type& type);
/// What ColumnLayout::column has after the column's name, for each word of a value.
[[nodiscard]] std::vector<std::string> word_suffixes(const catalog::Type& type);

/// One word for each row of a table.
struct Column {
    image::ColumnLayout layout;
    /// At [0], what a NULL row gives.
    Words values;
    Range range;
    /// Unique among columns and variables.
    Location location{};
    /// Of a SINGLE ROW table, which keeps no row 0.
    bool single = false;
    /// Its values are certain, so the compiler may use them.
    bool known = false;
    /// For state: its place among the columns of its table.
    std::size_t order = 0;
    /// Set once code refers to it.
    image::Symbol symbol = image::Symbol::none;

    [[nodiscard]] bool is_state() const { return layout.place == image::ColumnLayout::Place::state; }
    [[nodiscard]] int stride() const { return layout.stride(); }
    /// Whether reading row 0 gives values[0].
    [[nodiscard]] bool has_null_row() const { return !single && (values[0] == 0 || stride() == 2); }
};

/// What proofs may rest on: the declared ranges, which hold for any rows, or the rows that the world has now.
enum class Knowledge : bool { declarations, rows };

class Content {
public:
    Content(const catalog::Catalog& catalog, Survey survey, Knowledge knowledge, image::Assembler& assembler);

    [[nodiscard]] const catalog::Catalog& catalog() const { return catalog_; }
    [[nodiscard]] const Survey& survey() const { return survey_; }
    [[nodiscard]] bool knows_rows() const { return knowledge_ == Knowledge::rows; }
    [[nodiscard]] bool is_written(const catalog::Table& table, std::size_t column) const;
    [[nodiscard]] Location new_location() { return static_cast<Location>(++locations_); }

    [[nodiscard]] const catalog::Table& table(std::string_view name) const;
    [[nodiscard]] const std::vector<storage::Row>& rows(const catalog::Table& table);
    [[nodiscard]] int row_count(const catalog::Table& table) { return static_cast<int>(rows(table).size()); }
    /// Gives a column one value in every row, before anything has read it.
    void suppose(const catalog::Table& table, std::size_t column, const storage::Value& value);
    /// The row that has this key, or 0.
    [[nodiscard]] int row_named(const catalog::Table& table, const std::string& key);
    /// "bread", "smith, sword"
    [[nodiscard]] std::string key_of(const catalog::Table& table, int row);

    /// The rows that a reference may name.
    [[nodiscard]] Range any_row(const catalog::Table& table);
    /// One range a word.
    [[nodiscard]] std::vector<Range> ranges_of(const catalog::Domain& domain);

    /// `origin` says where a designer finds the value.
    [[nodiscard]] Words encode(const storage::Value& value, const catalog::Type& type, const std::string& origin);
    [[nodiscard]] Words encode_field(const catalog::Table& table, int row, std::size_t column);
    /// Equal texts have equal numbers. Only a template may hold marks.
    [[nodiscard]] int text(std::string content, const std::string& origin);
    /// The same, in the game's language. Two that differ keep different numbers, even if they translate alike.
    [[nodiscard]] int phrase(std::string_view source, const std::string& origin);
    [[nodiscard]] std::string translated(const std::string& source, const std::string& origin) const;
    void translate_with(Translate translate) { translate_ = std::move(translate); }
    [[nodiscard]] const std::string& text_content(int text) const { return texts_.at(text - 1).content; }
    /// The number of a list of Image::names.
    [[nodiscard]] int name_list(std::vector<std::string> names);

    /// One Column for each word of the table's column.
    [[nodiscard]] std::vector<Column*> columns(const catalog::Table& table, std::size_t column);
    /// A constant column that the compiler works out, the first time that it is asked for. [0] is for a NULL row.
    [[nodiscard]] Column& derived(const std::string& table, const std::string& name,
                                  const std::function<Words()>& values);
    /// A byte of state that starts at 0.
    [[nodiscard]] Column& flag(const std::string& owner, const std::string& name);
    /// Gives the column room, and so decides whether it is resident.
    image::Symbol address(Column& column);

    /// Rows of `pictures` that code can come by.
    [[nodiscard]] const std::set<int>& pictures() const { return pictures_; }
    void use_all_pictures();

    /// Fills the image's RAM, texts and names. Image::edits must be set. Comes before linking.
    void lay_out(image::Image& image);
    /// Comes after linking.
    void describe_columns(image::Image& image) const;

private:
    struct Rows {
        std::vector<storage::Row> rows;
        std::unordered_map<std::string, int> by_key;
    };

    Rows& load(const catalog::Table& table);
    Column& add(Column column, bool state);

    const catalog::Catalog& catalog_;
    Survey survey_;
    Knowledge knowledge_;
    image::Assembler& assembler_;
    int locations_ = 0;
    std::size_t resident_size_ = 0;
    std::map<std::string, Rows> tables_;
    std::map<std::pair<std::string, std::string>, Column> columns_;
    Translate translate_;
    std::vector<image::Text> texts_;
    std::unordered_map<std::string, int> text_numbers_;
    std::vector<std::vector<std::string>> names_;
    std::set<int> pictures_;
};

/// A user's text as a machine can print it. Throws Error for a control character, which would be taken for a mark.
[[nodiscard]] std::string plain_text(std::string_view text, const std::string& origin);

} // namespace rpgdb::compiler
