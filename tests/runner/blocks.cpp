#include "tests/runner/blocks.hpp"

#include <algorithm>
#include <sstream>

namespace rpgdb::test {
namespace {

std::string joined(const Lines& lines, std::size_t begin, std::size_t end) {
    std::string text;
    for (std::size_t i = begin; i < end; ++i) {
        text += lines[i] + '\n';
    }
    return text;
}

std::size_t find_line(const Lines& lines, std::size_t begin, std::size_t end, const std::string& line) {
    return std::find(lines.begin() + begin, lines.begin() + end, line) - lines.begin();
}

} // namespace

Lines lines_of(const std::string& text) {
    Lines lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

std::vector<Block> read_test(const Lines& lines, const std::vector<std::string>& kinds) {
    const auto kind_of = [&](std::size_t at) { return lines[at].substr(0, lines[at].find(' ')); };
    const auto opens = [&](std::size_t at) {
        return std::find(kinds.begin(), kinds.end(), kind_of(at)) != kinds.end();
    };
    const auto ends = [&](std::size_t at) {
        return lines[at].empty() && (at + 1 == lines.size() || lines[at + 1].starts_with('#') || opens(at + 1));
    };
    std::vector<Block> blocks;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        if (lines[at].empty() || lines[at].starts_with('#')) {
            continue;
        }
        const std::size_t start = at;
        while (at < lines.size() && !ends(at)) {
            ++at;
        }
        const std::size_t rule = find_line(lines, start, at, "----");
        const std::size_t first = std::min(rule + 1, at);
        const std::string kind = kind_of(start);
        blocks.push_back({kind, lines[start].substr(std::min(kind.size() + 1, lines[start].size())),
                          joined(lines, start + 1, rule), joined(lines, first, at), start, first, at});
    }
    return blocks;
}

std::vector<Block> read_page(const Lines& lines) {
    std::vector<Block> blocks;
    for (std::size_t at = find_line(lines, 0, lines.size(), "<!-- tested -->"); at < lines.size(); ++at) {
        const bool is_sql = lines[at] == "```sql";
        if ((!is_sql && lines[at] != "```sh") || lines[at - 1] == "<!-- untested -->") {
            continue;
        }
        const std::size_t end = find_line(lines, at, lines.size(), "```");
        Block block{is_sql ? "table" : "shell", "", joined(lines, at + 1, end), std::nullopt, at};
        if (end + 2 < lines.size() && lines[end + 2] == "```text") {
            block.expected_begin = end + 3;
            block.expected_end = find_line(lines, end + 3, lines.size(), "```");
            block.expected = joined(lines, block.expected_begin, block.expected_end);
        } else if (is_sql) {
            block.expected = "";
        }
        blocks.push_back(std::move(block));
    }
    return blocks;
}

} // namespace rpgdb::test
