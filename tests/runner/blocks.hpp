// A text test is blocks: a kind, the input, and after ---- what must come of it, which by default is nothing.
//
//     # Equal prices come in key order.
//     query
//     SELECT id, price FROM items WHERE price <= 10 ORDER BY price;
//     ----
//     bread  2
//     torch  2
//
// A block ends at an empty line before a comment or a kind. stage.hpp lists the kinds.
//
// The examples of a Markdown page are blocks too, from the comment <!-- tested --> on: ```sql is `table` and ```sh is
// `shell`, and a ```text fence right after one is what must come of it. A `shell` with no such fence only has to
// succeed. The comment <!-- untested --> passes over the next fence.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rpgdb::test {

struct Block {
    std::string kind;
    /// The rest of the kind's line.
    std::string argument;
    std::string input;
    /// None if any output will do.
    std::optional<std::string> expected;
    /// These count from 0. The expected lines are those from the second up to the third.
    std::size_t line = 0;
    std::size_t expected_begin = 0;
    std::size_t expected_end = 0;
};

using Lines = std::vector<std::string>;

[[nodiscard]] Lines lines_of(const std::string& text);
[[nodiscard]] std::vector<Block> read_test(const Lines& lines, const std::vector<std::string>& kinds);
[[nodiscard]] std::vector<Block> read_page(const Lines& lines);

} // namespace rpgdb::test
