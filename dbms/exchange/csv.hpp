// Fields and records of CSV and TSV, in and out. sheet.hpp finds the table among them.
//
// An empty field is NULL and "" is the empty text. A text that a spreadsheet would run as a formula is written
// behind an apostrophe, which reading takes off again:
//
//   =1+1  is written  '=1+1        '=1+1  is written  ''=1+1        'Tis  is written  'Tis
#pragma once

#include "grammar/source.hpp"

#include <deque>
#include <optional>
#include <vector>

namespace rpgdb::exchange {

/// How a file is written.
struct Dialect {
    char separator = ',';
    std::string_view line_end = "\n";
    /// 1,5 is one and a half.
    bool decimal_comma = false;
    /// Whether a row with nothing in it gets CsvWriter::blank_row_mark.
    bool marks_blank_rows = true;
};

/// What a field holds; none for NULL.
using Content = std::optional<std::string_view>;

struct Field {
    Content content;
    Span where;

    [[nodiscard]] std::string_view text() const { return content.value_or(""); }
};

struct Record {
    std::vector<Field> fields;
    /// With its line end.
    Span where;
};

/// Contents stay valid as long as the reader and its source.
class CsvReader {
public:
    /// `rest` is the part of the source's text to read.
    CsvReader(const Source& source, std::string_view rest, char separator);

    /// Passes over lines that are plainly comments: a # before a space, or before more decoration.
    /// False at the end. Throws Error for a quotation that is not closed properly.
    bool next(Record& record);

    void seek(std::size_t offset);

private:
    Field take_field();
    std::optional<Field> take_quoted(std::string_view start);
    [[nodiscard]] std::size_t field_end(std::string_view text, std::size_t from) const;

    const Source* source_;
    std::string_view rest_;
    char separator_;
    std::deque<std::string> unquoted_;
};

/// Builds lines that CsvReader reads back unchanged.
class CsvWriter {
public:
    explicit CsvWriter(const Dialect& dialect = {}) : dialect_(dialect) {}

    /// Text or NULL.
    void add(const Content& content);
    /// A number, which needs no guard for its minus sign.
    void add_number(std::string_view digits);
    /// Ends the line, and gives it.
    [[nodiscard]] std::string end_line();

    [[nodiscard]] std::string line_of(const std::vector<std::string>& texts);

    /// Readers pass over blank rows, so a row whose values are all empty ends with this in a further field.
    static constexpr std::string_view blank_row_mark = "'";

private:
    void append(std::string_view text, bool guarded);

    Dialect dialect_;
    std::string line_;
    std::size_t fields_ = 0;
    bool blank_ = true;
};

} // namespace rpgdb::exchange
