#include "dbms/exchange/formats.hpp"

#include "dbms/catalog/values.hpp"
#include "dbms/exchange/csv.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace rpgdb::exchange {
namespace {

bool is_numeric(const catalog::Type& type, const storage::Value& value) {
    return !type.is(catalog::Type::Kind::boolean) &&
           (std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value));
}

class Formatter : public query::Sink {
public:
    explicit Formatter(Print print) : print_(std::move(print)) {}

    void begin(const std::vector<query::Heading>& headings) final {
        headings_ = headings;
        rows_ = 0;
        open(std::exchange(first_, false));
    }

    void row(const storage::Row& values) final {
        add(values);
        ++rows_;
    }

    void end() final {
        close();
        print_(std::exchange(text_, {}));
    }

protected:
    virtual void open(bool first) = 0;
    virtual void add(const storage::Row& values) = 0;
    virtual void close() {}

    void put(std::string_view text) {
        constexpr std::size_t piece = 1U << 16U;
        if (text_ += text; text_.size() >= piece) {
            print_(text_);
            text_.clear();
        }
    }

    [[nodiscard]] const std::vector<query::Heading>& headings() const { return headings_; }
    [[nodiscard]] std::size_t rows() const { return rows_; }

private:
    Print print_;
    std::string text_;
    std::vector<query::Heading> headings_;
    std::size_t rows_ = 0;
    bool first_ = true;
};

class CsvFormatter : public Formatter {
public:
    using Formatter::Formatter;

private:
    void open(bool /*first*/) override {
        for (const query::Heading& heading : headings()) {
            writer_.add(heading.name);
        }
        put(writer_.end_line());
    }

    void add(const storage::Row& values) override {
        for (std::size_t i = 0; i < headings().size(); ++i) {
            const catalog::Type& type = headings()[i].type;
            if (storage::is_null(values[i])) {
                writer_.add(std::nullopt);
            } else if (is_numeric(type, values[i])) {
                writer_.add_number(storage::to_text(values[i]));
            } else {
                writer_.add(catalog::to_text(type, values[i]));
            }
        }
        put(writer_.end_line());
    }

    CsvWriter writer_{{.marks_blank_rows = false}};
};

std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    while (!text.empty()) {
        const char32_t letter = text::take_letter(text);
        if (letter == '"' || letter == '\\' || letter == '\n') {
            quoted += {'\\', letter == '\n' ? 'n' : static_cast<char>(letter)};
        } else if (letter < ' ' || (letter >= U'\x7f' && letter <= U'\x9f')) {
            quoted += fmt::format("\\u{:04x}", static_cast<unsigned>(letter));
        } else {
            text::append_letter(quoted, letter);
        }
    }
    return quoted + '"';
}

class JsonFormatter : public Formatter {
public:
    using Formatter::Formatter;

private:
    void open(bool /*first*/) override {
        labels_.clear();
        for (const query::Heading& heading : headings()) {
            std::string label = json_string(heading.name) + ':';
            // Readers keep only one of two members with the same name.
            for (int copy = 2; std::find(labels_.begin(), labels_.end(), label) != labels_.end(); ++copy) {
                label = json_string(fmt::format("{}_{}", heading.name, copy)) + ':';
            }
            labels_.push_back(std::move(label));
        }
        put("[");
    }

    void add(const storage::Row& values) override {
        put(rows() == 0 ? "{" : ",{");
        for (std::size_t i = 0; i < labels_.size(); ++i) {
            put(i == 0 ? "" : ",");
            put(labels_[i]);
            put(spell(headings()[i].type, values[i]));
        }
        put("}");
    }

    void close() override { put("]\n"); }

    static std::string spell(const catalog::Type& type, const storage::Value& value) {
        if (storage::is_null(value)) {
            return "null";
        }
        if (const double* real = std::get_if<double>(&value); real != nullptr && std::isinf(*real)) {
            return *real < 0 ? "-9e999" : "9e999";
        }
        const std::string text = catalog::to_text(type, value);
        return is_numeric({}, value) ? text : json_string(text);
    }

    std::vector<std::string> labels_;
};

class MarkdownFormatter : public Formatter {
public:
    using Formatter::Formatter;

private:
    void open(bool first) override {
        put(first ? "" : "\n");
        std::string rule;
        for (const query::Heading& heading : headings()) {
            put_cell(heading.name);
            rule += "| --- ";
        }
        put("|\n" + rule + "|\n");
    }

    void add(const storage::Row& values) override {
        for (std::size_t i = 0; i < headings().size(); ++i) {
            put_cell(catalog::to_text(headings()[i].type, values[i]));
        }
        put("|\n");
    }

    void put_cell(std::string_view content) {
        const std::string text = text::printable(content);
        const auto in_word = [&](std::size_t at) {
            return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
        };
        std::string cell = "| ";
        for (std::size_t i = 0; i < text.size(); ++i) {
            // An underscore within a word, as in a key, is no emphasis.
            const bool is_markup = text[i] == '_' ? !(in_word(i - 1) && in_word(i + 1))
                                                  : std::string_view("\\|*`<[~&").find(text[i]) != std::string::npos;
            cell += is_markup ? std::string{'\\', text[i]} : std::string{text[i]};
        }
        put(cell + ' ');
    }
};

/// Columns are as wide as their widest value in the first rows, so that a result of any length can be streamed.
class TableFormatter : public Formatter {
public:
    using Formatter::Formatter;

private:
    static constexpr std::size_t measured_rows = 10'000;

    struct Entry {
        std::string text;
        std::size_t width = 0;
        bool to_right = false;
    };

    static Entry entry(std::string_view content, bool to_right) {
        std::string text = text::printable(content);
        const std::size_t width = text::width(text);
        return {std::move(text), width, to_right};
    }

    void open(bool first) override {
        put(first ? "" : "\n");
        widths_.clear();
        held_.assign(1, {});
        for (const query::Heading& heading : headings()) {
            held_[0].push_back(entry(heading.name, heading.type.is_number() && is_numeric(heading.type, 0.0)));
        }
    }

    void add(const storage::Row& values) override {
        std::vector<Entry>& line = held_.emplace_back();
        for (std::size_t i = 0; i < headings().size(); ++i) {
            const catalog::Type& type = headings()[i].type;
            line.push_back(entry(catalog::to_text(type, values[i]), is_numeric(type, values[i])));
        }
        if (held_.size() > measured_rows) {
            close();
        }
    }

    void close() override {
        if (widths_.empty()) {
            measure();
        }
        for (const std::vector<Entry>& line : held_) {
            std::string text;
            for (std::size_t i = 0; i < line.size(); ++i) {
                const std::string gap(widths_[i] - std::min(widths_[i], line[i].width), ' ');
                text += (line[i].to_right ? gap + line[i].text : line[i].text + gap) + "  ";
            }
            text.erase(text.find_last_not_of(' ') + 1);
            put(text + '\n');
        }
        held_.clear();
    }

    /// Also rules off the headings.
    void measure() {
        std::vector<Entry> rule;
        for (std::size_t i = 0; i < headings().size(); ++i) {
            std::size_t width = 1;
            for (const std::vector<Entry>& line : held_) {
                width = std::max(width, line[i].width);
            }
            widths_.push_back(width);
            rule.push_back({std::string(width, '-'), width});
        }
        held_.insert(held_.begin() + 1, std::move(rule));
    }

    std::vector<std::vector<Entry>> held_;
    std::vector<std::size_t> widths_;
};

} // namespace

std::vector<std::string> format_names() {
    return {"table", "csv", "json", "markdown"};
}

std::unique_ptr<query::Sink> formatter(std::string_view format, Print print) {
    if (format == "csv") {
        return std::make_unique<CsvFormatter>(std::move(print));
    }
    if (format == "json") {
        return std::make_unique<JsonFormatter>(std::move(print));
    }
    if (format == "markdown") {
        return std::make_unique<MarkdownFormatter>(std::move(print));
    }
    return std::make_unique<TableFormatter>(std::move(print));
}

} // namespace rpgdb::exchange
