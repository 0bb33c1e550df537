#include "dbms/exchange/csv.hpp"

#include "dbms/exchange/text_file.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"

#include <csv.h>

#include <algorithm>
#include <utility>

namespace rpgdb::exchange {
namespace {

/// Whether a text, after any apostrophes, starts as a formula or a comment does.
bool looks_active(std::string_view text) {
    const std::size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos && std::string_view("=+-@\t\r#").find(text[first]) != std::string_view::npos;
}

std::string_view without_guard(std::string_view text) {
    return text.starts_with('\'') && looks_active(text) ? text.substr(1) : text;
}

bool starts_comment(std::string_view line, char separator) {
    return line.starts_with('#') &&
           (line.size() == 1 ||
            (line[1] != separator && std::string_view(" \t\r\n#=-*!").find(line[1]) != std::string_view::npos));
}

/// A libcsv parser that reads one quoted field, strictly.
class Quotation {
public:
    explicit Quotation(char separator) {
        csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
        csv_set_delim(&parser_, static_cast<unsigned char>(separator));
        csv_set_space_func(&parser_, [](unsigned char byte) { return static_cast<int>(byte == ' '); });
        csv_set_blk_size(&parser_, block_size);
    }
    Quotation(const Quotation&) = delete;
    Quotation& operator=(const Quotation&) = delete;
    ~Quotation() { csv_free(&parser_); }

    /// Both return false where the quoting is wrong.
    bool feed(std::string_view piece) {
        return csv_parse(&parser_, piece.data(), piece.size(), keep, nullptr, &text) == piece.size();
    }
    bool finish() { return csv_fini(&parser_, keep, nullptr, &text) == 0; }

    /// Set once the field has ended.
    std::optional<std::string> text;

private:
    static constexpr std::size_t block_size = 1000;

    static void keep(void* bytes, std::size_t size, void* into) {
        static_cast<std::optional<std::string>*>(into)->emplace(static_cast<const char*>(bytes), size);
    }

    csv_parser parser_{};
};

} // namespace

CsvReader::CsvReader(const Source& source, std::string_view rest, char separator)
    : source_(&source), rest_(rest), separator_(separator) {}

void CsvReader::seek(std::size_t offset) {
    rest_ = std::string_view(source_->text).substr(offset);
}

bool CsvReader::next(Record& record) {
    while (starts_comment(rest_, separator_)) {
        take_line(rest_);
    }
    if (rest_.empty()) {
        return false;
    }
    refuse_clash(*source_, rest_);
    const std::string_view start = rest_;
    record.fields.clear();
    record.fields.push_back(take_field());
    while (rest_.starts_with(separator_)) {
        rest_.remove_prefix(1);
        record.fields.push_back(take_field());
    }
    take_line(rest_);
    record.where = span_of(*source_, start.substr(0, start.size() - rest_.size()));
    return true;
}

std::size_t CsvReader::field_end(std::string_view text, std::size_t from) const {
    while (from < text.size() && text[from] != separator_ && text[from] != '\n' && text[from] != '\r') {
        ++from;
    }
    return from;
}

Field CsvReader::take_field() {
    const std::size_t end = field_end(rest_, 0);
    const std::string_view typed = text::trim(rest_.substr(0, end));
    if (typed.starts_with('"')) {
        if (auto field = take_quoted(rest_.substr(typed.data() - rest_.data()))) {
            return *field;
        }
        // Google Sheets writes TSV without quoting, so there a quote that encloses nothing is part of the text.
        if (separator_ != '\t') {
            throw Error(span_of(*source_, typed), "this quotation is not closed where its field ends",
                        R"(end the field with ", and write "" for a " inside it)");
        }
    }
    const Span where = span_of(*source_, typed.empty() ? rest_.substr(0, 0) : typed);
    rest_.remove_prefix(end);
    return {typed.empty() ? Content{} : without_guard(typed), where};
}

std::optional<Field> CsvReader::take_quoted(std::string_view start) {
    if (const std::size_t close = start.find('"', 1);
        close != std::string_view::npos && field_end(start, close) == close + 1) {
        rest_ = start.substr(close + 1); // Nothing is doubled, so there is nothing to parse.
        return Field{without_guard(start.substr(1, close - 1)), span_of(*source_, start.substr(0, close + 1))};
    }
    Quotation quotation(separator_);
    std::size_t end = 0;
    for (std::size_t fed = 0; !quotation.text; fed = end + 1) {
        end = field_end(start, fed);
        if (!quotation.feed(start.substr(fed, end + 1 - fed)) || (end == start.size() && !quotation.finish())) {
            return std::nullopt;
        }
    }
    const std::string_view typed = text::trim(start.substr(0, end));
    std::string_view inside = typed.substr(1, typed.size() - 2);
    if (inside.size() != quotation.text->size()) {
        inside = unquoted_.emplace_back(std::move(*quotation.text));
    }
    rest_ = start.substr(end);
    return Field{without_guard(inside), span_of(*source_, typed)};
}

void CsvWriter::add(const Content& content) {
    if (fields_++ > 0) {
        line_ += dialect_.separator;
    }
    if (content) {
        append(*content, looks_active(*content) && (fields_ == 1 || !content->starts_with('#')));
    }
}

void CsvWriter::add_number(std::string_view digits) {
    add(std::nullopt);
    std::string spelled(digits);
    if (dialect_.decimal_comma) {
        std::replace(spelled.begin(), spelled.end(), '.', ',');
    }
    append(spelled, false);
}

void CsvWriter::append(std::string_view text, bool guarded) {
    blank_ = blank_ && text.empty();
    const std::string_view guard = guarded ? "'" : "";
    // Spreadsheets offer to split at semicolons and tabs too, whatever the file uses.
    const auto is_special = [this](char byte) {
        return byte == dialect_.separator || byte == '"' || byte == '\n' || byte == '\r' || byte == ';' || byte == '\t';
    };
    if (text.empty() || std::any_of(text.begin(), text.end(), is_special) || text::trim(text).size() != text.size() ||
        text.starts_with(clash_mark)) {
        line_ += text::quote(std::string(guard).append(text), '"');
    } else {
        line_.append(guard).append(text);
    }
}

std::string CsvWriter::end_line() {
    if (blank_ && dialect_.marks_blank_rows) {
        add(blank_row_mark);
    }
    line_ += dialect_.line_end;
    fields_ = 0;
    blank_ = true;
    return std::exchange(line_, {});
}

std::string CsvWriter::line_of(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
        add(text);
    }
    return end_line();
}

} // namespace rpgdb::exchange
