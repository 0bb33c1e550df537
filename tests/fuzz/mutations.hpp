// Changes that keep an input's shape. Most of libFuzzer's own break it, and are refused at the reader's door.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <random>
#include <string>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

namespace rpgdb::test {

/// The input is not empty.
using Mutation = void (*)(std::string&, std::minstd_rand&);

/// A word or a number becomes another of the input, a stretch of several, or a number at the edge of some type.
inline void change_a_word(std::string& input, std::minstd_rand& random) {
    constexpr std::array edges{"0",
                               "-1",
                               "39",
                               "40",
                               "255",
                               "256",
                               "32767",
                               "-32768",
                               "65536",
                               "2147483647",
                               "-2147483648",
                               "4294967295",
                               "0.5",
                               "1e308",
                               "NULL",
                               "9223372036854775807",
                               "-9223372036854775807",
                               ""};
    const auto is_letter = [&](std::size_t at) {
        return at < input.size() && (std::isalnum(static_cast<unsigned char>(input[at])) != 0 || input[at] == '_');
    };
    std::vector<std::size_t> bounds; // Of each word, its start and its end.
    for (std::size_t at = 0; at <= input.size(); ++at) {
        if (is_letter(at) != is_letter(at - 1)) {
            bounds.push_back(at);
        }
    }
    if (bounds.empty()) {
        return;
    }
    const std::size_t old = random() % (bounds.size() / 2) * 2;
    const std::size_t first = random() % (bounds.size() / 2) * 2;
    const std::size_t last = std::min(first + 1 + (random() % 4 == 0 ? random() % 12 : 0), bounds.size() - 1);
    const bool is_number = std::isdigit(static_cast<unsigned char>(input[bounds[old]])) != 0;
    input.replace(bounds[old], bounds[old + 1] - bounds[old],
                  random() % 8 < (is_number ? 6 : 1) ? edges.at(random() % edges.size())
                                                     : input.substr(bounds[first], bounds[last] - bounds[first]));
}

/// A few bytes change and none moves: most often in the catalogue, or at the start of a sector.
inline void change_in_place(std::string& input, std::minstd_rand& random) {
    const std::array<std::size_t, 3> starts{random() % 256, random() / 256 * 256, random()};
    const std::size_t start = starts.at(random() % starts.size()) % input.size();
    const std::size_t size = std::min<std::size_t>(24, input.size() - start);
    if (random() % 2 == 0) {
        LLVMFuzzerMutate(&input[start], size, size);
    } else {
        input[start] = input[random() % input.size()];
    }
}

} // namespace rpgdb::test
