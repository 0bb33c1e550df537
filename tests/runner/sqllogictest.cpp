// The records of SQLite's sqllogictest suite, as it runs them for SQLite.
#include "dbms/storage/files.hpp"
#include "grammar/text.hpp"
#include "tests/runner/stage.hpp"

#include <fmt/core.h>
#include <md5.h>

#include <algorithm>

namespace rpgdb::test {
namespace {

/// `type` is I, R or T.
std::string recorded_form(char type, const storage::Value& value) {
    if (storage::is_null(value)) {
        return "NULL";
    }
    std::string text = storage::to_text(value);
    const double number = std::strtod(text.c_str(), nullptr);
    if (type == 'T') {
        std::replace_if(
            text.begin(), text.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '@');
        return text.empty() ? "(empty)" : text;
    }
    if (type == 'R') {
        return fmt::format("{:.3f}", number);
    }
    return std::holds_alternative<std::int64_t>(value) ? text : std::to_string(static_cast<std::int64_t>(number));
}

/// `head` is "query III rowsort".
Lines recorded_values(const std::string& head, const query::Result& result) {
    const std::string types = head.substr(6, head.find(' ', 6) - 6);
    std::vector<Lines> rows;
    for (const storage::Row& row : result.rows) {
        Lines& values = rows.emplace_back();
        for (std::size_t i = 0; i < result.headings.size(); ++i) {
            values.push_back(recorded_form(i < types.size() ? types[i] : 'T', row[i]));
        }
    }
    if (head.find("rowsort") != std::string::npos) {
        std::sort(rows.begin(), rows.end());
    }
    Lines values;
    for (const Lines& row : rows) {
        values.insert(values.end(), row.begin(), row.end());
    }
    if (head.find("valuesort") != std::string::npos) {
        std::sort(values.begin(), values.end());
    }
    return values;
}

std::string hashed(const Lines& values) {
    const std::string all = text::join(values, "\n") + '\n';
    std::array<char, MD5_DIGEST_STRING_LENGTH> digest{};
    MD5Data(reinterpret_cast<const std::uint8_t*>(all.data()), all.size(), digest.data());
    return fmt::format("{} values hashing to {}", values.size(), digest.data());
}

/// What is wrong; nothing if all is well.
std::string check_record(session::Session& session, const Lines& record) {
    const auto rule = std::find(record.begin(), record.end(), "----");
    const Lines expected(rule == record.end() ? rule : rule + 1, record.end());
    const std::string sql = text::join(Lines(record.begin() + 1, rule), "\n");
    try {
        const query::Result result = session.query(sql);
        if (record[0].starts_with("statement")) {
            return record[0] == "statement ok" ? "" : "this did not fail: " + sql;
        }
        const Lines values = recorded_values(record[0], result);
        return values == expected || Lines{hashed(values)} == expected ? "" : "a wrong answer to " + sql;
    } catch (const Error& error) {
        return record[0].starts_with("statement error") ? "" : error.what();
    }
}

} // namespace

std::string Stage::sqllogictest(const Block& block) {
    Lines lines = lines_of(storage::read_file(std::filesystem::path(samples_folder) / block.argument));
    lines.emplace_back();
    std::string report;
    int right = 0;
    Lines record;
    bool is_ours = true;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string line(text::trim(lines[i]));
        if (line.starts_with("skipif ") || line.starts_with("onlyif ")) {
            is_ours = is_ours && line.starts_with("onlyif") == (line.compare(7, 6, "sqlite") == 0);
        } else if (lines[i].size() > 1 || !line.empty()) {
            if (!record.empty() || line.starts_with("query") || line.starts_with("statement")) {
                record.push_back(lines[i].substr(0, lines[i].find('\r')));
            }
        } else {
            if (is_ours && !record.empty()) {
                const std::string wrong = check_record(session(), record);
                right += wrong.empty() ? 1 : 0;
                report += wrong.empty() ? "" : fmt::format("line {}: {}\n", i + 1 - record.size(), wrong);
            }
            record.clear();
            is_ours = true;
        }
    }
    return report + fmt::format("{} records are right\n", right);
}

} // namespace rpgdb::test
