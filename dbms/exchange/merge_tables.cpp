#include "dbms/exchange/merge.hpp"

#include "dbms/exchange/numbers.hpp"
#include "dbms/exchange/sheet.hpp"
#include "dbms/exchange/text_file.hpp"
#include "dbms/storage/value.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::exchange {
namespace {

/// A field, equal to another that a spreadsheet may have made of it: true and TRUE, 1.5 and 1,5.
struct Entry {
    Content content;
    bool decimal_comma = false;
    /// It was written with a guard or with zeros in front, so it is no number however it looks.
    bool literal = false;

    [[nodiscard]] Number number() const {
        const Number parsed = literal ? Number{} : parse_number(content.value_or(""), decimal_comma);
        return parsed.form == Number::Form::ambiguous || parsed.leading_zero || !parsed.exact_as_real ? Number{}
                                                                                                      : parsed;
    }
    [[nodiscard]] std::string shown() const { return content ? text::quote(*content) : "empty"; }

    bool operator==(const Entry& other) const {
        if (content == other.content || !content || !other.content) {
            return content == other.content;
        }
        if (const std::string word = text::lower(*content); word == "true" || word == "false") {
            return word == text::lower(*other.content);
        }
        return decimal_comma != other.decimal_comma && number().form != Number::Form::none &&
               other.number().form != Number::Form::none && number().real == other.number().real;
    }
};

/// Sorts as the folder's writer does: numbers by value. The last part tells apart equal rows of a table without a key.
using RowKey = std::vector<storage::Value>;

struct TableLine {
    Record record;
    /// The comments and blank lines before it.
    std::string_view above;
};

/// One of the three files.
class TableVersion {
public:
    TableVersion(const Source& source, const std::optional<TableShape>& shape) : shape_(shape) {
        if (source.text.empty()) {
            return;
        }
        std::vector<std::string> expected;
        for (const auto& column : shape.value_or(TableShape{}).defaults) {
            expected.push_back(column.first);
        }
        sheet.emplace(source, expected);
        const std::string_view all = source.text;
        head = all.substr(0, sheet->header().where.begin);
        std::size_t end = sheet->header().where.end;
        Faults faults;
        for (Record row; sheet->next(row, faults); end = row.where.end) {
            lines.push_back({row, all.substr(end, row.where.begin - end)});
        }
        faults.raise();
        tail = all.substr(end);
        for (const Field& field : sheet->header().fields) {
            if (!places_.emplace(bare_name(field.text()), columns.size()).second) {
                throw Error(field.where, "each column needs a name of its own");
            }
            columns.push_back(bare_name(field.text()));
        }
    }

    [[nodiscard]] bool has(const std::string& column) const { return places_.contains(column); }
    [[nodiscard]] bool knows(const std::string& column) const { return shape_ && shape_->defaults.contains(column); }
    [[nodiscard]] std::string_view name_of(const std::string& column) const {
        return sheet->header().fields[places_.at(column)].text();
    }

    /// A row that is absent, like a column that is left out, holds the defaults.
    [[nodiscard]] Entry entry(const TableLine* line, const std::string& column) const {
        if (const auto place = places_.find(column); line != nullptr && place != places_.end()) {
            const Field& field = line->record.fields[place->second];
            return {field.content, sheet->dialect().decimal_comma, field.where.text().starts_with('\'')};
        }
        return knows(column) ? Entry{shape_->defaults.at(column)} : Entry{};
    }

    /// Returns a line whose key came before, if there is one. With `count_twins` there never is.
    const TableLine* index_by(const std::vector<std::string>& key, bool count_twins) {
        by_key.clear();
        keys.clear();
        std::map<RowKey, std::int64_t> seen;
        for (const TableLine& line : lines) {
            RowKey values;
            for (const std::string& column : key) {
                const Entry part = entry(&line, column);
                const auto whole = part.number().form == Number::Form::integer ? part.number().whole : std::nullopt;
                values.push_back(whole ? storage::Value(*whole) : std::string(part.content.value_or("")));
            }
            const std::int64_t twins = seen[values]++;
            if (twins > 0 && !count_twins) {
                return &line;
            }
            values.emplace_back(twins);
            keys.push_back(values);
            by_key[values] = &line;
        }
        return nullptr;
    }

    [[nodiscard]] const TableLine* find(const RowKey& key) const {
        const auto found = by_key.find(key);
        return found == by_key.end() ? nullptr : found->second;
    }

    std::optional<Sheet> sheet;
    std::string_view head;
    std::string_view tail;
    std::vector<std::string> columns;
    std::vector<TableLine> lines;
    std::vector<RowKey> keys;
    std::map<RowKey, const TableLine*> by_key;

private:
    const std::optional<TableShape>& shape_;
    std::map<std::string, std::size_t> places_;
};

/// Comments that both sides changed are both kept.
std::string merge_comments(std::string_view base, std::string_view ours, std::string_view theirs) {
    const auto plain = [](std::string_view text) {
        std::string lines(text::without_bom(text));
        std::erase(lines, '\r');
        return lines;
    };
    if (plain(theirs) == plain(base) || plain(theirs) == plain(ours)) {
        return std::string(ours);
    }
    return std::string(plain(ours) == plain(base) ? "" : ours).append(text::without_bom(theirs));
}

class TableMerge {
public:
    TableMerge(const Versions& versions, const std::optional<TableShape>& shape)
        : base_(versions.base, shape), ours_(versions.ours, shape), theirs_(versions.theirs, shape),
          dialect_(ours_.sheet ? ours_.sheet->dialect() : Dialect{}), writer_(dialect_) {
        choose_key(shape);
        choose_columns();
    }

    Merged run() {
        merged_.text = merge_comments(base_.head, ours_.head, theirs_.head);
        for (const std::string& column : columns_) {
            writer_.add((ours_.has(column) ? ours_ : theirs_).name_of(column));
        }
        const std::string header = writer_.end_line();
        merged_.text += columns_ == ours_.columns && ours_.sheet ? line_as_typed(ours_.sheet->header()) : header;
        for (const RowKey& key : row_order()) {
            merge_row(key);
        }
        merged_.text += merge_comments(base_.tail, ours_.tail, theirs_.tail);
        return merged_;
    }

private:
    const TableLine* index_by(const std::vector<std::string>& key, bool count_twins = false) {
        for (TableVersion* version : {&base_, &ours_, &theirs_}) {
            if (const TableLine* twin = version->index_by(key, count_twins)) {
                return twin;
            }
        }
        return nullptr;
    }

    void choose_key(const std::optional<TableShape>& shape) {
        std::vector<std::string> key;
        if (shape) {
            key = shape->key;
        } else if (ours_.has("id")) {
            key = {"id"};
        } else {
            while (index_by(key) != nullptr && key.size() < ours_.columns.size()) {
                key.push_back(ours_.columns[key.size()]);
            }
        }
        keyless_ = shape ? key.empty() && !shape->single_row : !ours_.has("id") && index_by(key) != nullptr;
        if (keyless_) {
            key.clear();
            std::copy_if(ours_.columns.begin(), ours_.columns.end(), std::back_inserter(key),
                         [&](const std::string& column) { return theirs_.has(column); });
        }
        if (const TableLine* twin = index_by(key, keyless_)) {
            throw Error(twin->record.fields.front().where, "an earlier row has the same key");
        }
    }

    /// A column that one side dropped goes, unless the other side changed it: that clashes where it was changed.
    void choose_columns() {
        for (const auto& [side, other] : {std::pair(&ours_, &theirs_), std::pair(&theirs_, &ours_)}) {
            for (const std::string& column : side->columns) {
                const bool dropped = base_.has(column) && !other->has(column);
                if (std::count(columns_.begin(), columns_.end(), column) == 0 && (!dropped || changed(*side, column))) {
                    columns_.push_back(column);
                }
            }
        }
    }

    [[nodiscard]] bool changed(const TableVersion& side, const std::string& column) const {
        return std::any_of(side.by_key.begin(), side.by_key.end(), [&](const auto& row) {
            const TableLine* old = base_.find(row.first);
            return old != nullptr && base_.entry(old, column) != side.entry(row.second, column);
        });
    }

    /// Ours, with their further rows in key order if ours are in it, and otherwise at the end.
    [[nodiscard]] std::vector<RowKey> row_order() const {
        std::vector<RowKey> order = ours_.keys;
        const bool sorted = !keyless_ && std::is_sorted(order.begin(), order.end());
        std::copy_if(theirs_.keys.begin(), theirs_.keys.end(), std::back_inserter(order),
                     [&](const RowKey& key) { return ours_.find(key) == nullptr; });
        if (sorted) {
            std::sort(order.begin(), order.end());
        }
        return order;
    }

    [[nodiscard]] std::string line_as_typed(const Record& record) const {
        const std::string_view typed = record.where.text();
        return std::string(typed).append(typed.ends_with('\n') || typed.ends_with('\r') ? "" : dialect_.line_end);
    }

    [[nodiscard]] std::vector<Entry> entries(const TableVersion& side, const TableLine* line) const {
        std::vector<Entry> row;
        row.reserve(columns_.size());
        for (const std::string& column : columns_) {
            row.push_back(side.entry(line, column));
        }
        return row;
    }

    std::string spell(const std::vector<Entry>& row, const TableLine* ours) {
        if (ours != nullptr && columns_ == ours_.columns && row == entries(ours_, ours)) {
            return line_as_typed(ours->record);
        }
        for (const Entry& entry : row) {
            const Number number = entry.number();
            if (number.form == Number::Form::real && entry.decimal_comma != dialect_.decimal_comma) {
                writer_.add_number(fmt::format("{}", number.real));
            } else if (number.form != Number::Form::none && entry.content->starts_with('-')) {
                writer_.add_number(*entry.content);
            } else {
                writer_.add(entry.content);
            }
        }
        return writer_.end_line();
    }

    void merge_row(const RowKey& key) {
        const TableLine* base = base_.find(key);
        const TableLine* ours = ours_.find(key);
        const TableLine* theirs = theirs_.find(key);
        const auto above = [](const TableLine* line) { return line == nullptr ? std::string_view{} : line->above; };
        merged_.text += merge_comments(above(base), above(ours), above(theirs));

        const std::string name = key.size() == 1 ? "the row"
                                                 : text::join(RowKey(key.begin(), key.end() - 1), "/",
                                                              [](const auto& part) { return storage::to_text(part); });
        const std::vector<Entry> old = entries(base_, base);
        std::vector<Entry> our_row = entries(ours_, ours);
        std::vector<Entry> their_row = entries(theirs_, theirs);
        if (ours == nullptr || theirs == nullptr) {
            const std::vector<Entry>& row = ours != nullptr ? our_row : their_row;
            if (base == nullptr) {
                merged_.text += spell(row, ours);
            } else if (edited(ours != nullptr ? ours_ : theirs_, row, old)) {
                const std::string line = spell(row, ours);
                merged_.clashes.push_back(fmt::format("{} was changed in {} and deleted in {}", name,
                                                      ours != nullptr ? "ours" : "theirs",
                                                      ours != nullptr ? "theirs" : "ours"));
                merged_.text += mark_clash(ours != nullptr ? line : "", ours != nullptr ? "" : line, dialect_.line_end);
            }
            return;
        }

        for (std::size_t i = 0; i < columns_.size(); ++i) {
            // Two new rows of one name are two different things, unless they agree in all that both give.
            const bool rivals = base == nullptr && ours_.has(columns_[i]) && theirs_.has(columns_[i]);
            const Entry* entry = merge_value(old[i], our_row[i], their_row[i]);
            if (entry != nullptr && (!rivals || our_row[i] == their_row[i])) {
                our_row[i] = their_row[i] = Entry(*entry);
            } else {
                merged_.clashes.push_back(fmt::format("{} of {} is {} in ours and {} in theirs", columns_[i], name,
                                                      our_row[i].shown(), their_row[i].shown()));
            }
        }
        const std::string line = spell(our_row, ours);
        merged_.text += our_row == their_row ? line : mark_clash(line, spell(their_row, nullptr), dialect_.line_end);
    }

    /// A new column's values do not count, as every row gets one.
    [[nodiscard]] bool edited(const TableVersion& side, const std::vector<Entry>& row,
                              const std::vector<Entry>& old) const {
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (side.has(columns_[i]) && (base_.has(columns_[i]) || base_.knows(columns_[i])) && row[i] != old[i]) {
                return true;
            }
        }
        return false;
    }

    TableVersion base_;
    TableVersion ours_;
    TableVersion theirs_;
    Dialect dialect_;
    CsvWriter writer_;
    std::vector<std::string> columns_;
    bool keyless_ = false;
    Merged merged_;
};

} // namespace

Merged merge_tables(const Versions& versions, const std::optional<TableShape>& shape) {
    std::optional<TableShape> bare = shape;
    if (shape) {
        std::transform(shape->key.begin(), shape->key.end(), bare->key.begin(), bare_name);
        bare->defaults.clear();
        for (const auto& [column, content] : shape->defaults) {
            bare->defaults[bare_name(column)] = content;
        }
    }
    return TableMerge(versions, bare).run();
}

} // namespace rpgdb::exchange
