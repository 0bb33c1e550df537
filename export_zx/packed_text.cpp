#include "export_zx/packed_text.hpp"

#include <algorithm>

namespace rpgdb::zx {

namespace {

constexpr std::size_t codes = 256;
/// The runtime's stack takes four bytes for each level of a code.
constexpr std::size_t longest_phrase = 20;

/// What each code stands for; nothing while it is free.
using Phrases = std::array<Bytes, codes>;

/// The most frequent pair in a text whose strings end in 0, as first * 256 + second; 0 if none is worth a code.
std::size_t commonest_pair(const Bytes& text, const Phrases& phrases) {
    std::vector<int> counts(codes * codes);
    for (std::size_t i = 1; i < text.size(); ++i) {
        ++counts[text[i - 1] * codes + text[i]];
    }
    std::size_t best = 0;
    int best_count = 1;
    for (std::size_t pair = codes; pair < counts.size(); ++pair) {
        if (counts[pair] > best_count && pair % codes != 0 &&
            phrases[pair / codes].size() + phrases[pair % codes].size() <= longest_phrase) {
            best = pair;
            best_count = counts[pair];
        }
    }
    return best;
}

void replace_pair(Bytes& text, std::size_t pair, std::uint8_t code) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool matches = i + 1 < text.size() && text[i] * codes + text[i + 1] == pair;
        text[kept++] = matches ? code : text[i];
        i += matches ? 1 : 0;
    }
    text.resize(kept);
}

/// The fewest codes for a string, which the order in which pairs were replaced does not always find.
Bytes shortest_spelling(const Bytes& string, const Phrases& phrases, const Phrases& codes_by_first_letter) {
    std::vector<std::size_t> length(string.size() + 1);
    Bytes choice(string.size());
    for (std::size_t at = string.size(); at-- > 0;) {
        length[at] = string.size() + 1;
        for (const std::uint8_t code : codes_by_first_letter[string[at]]) {
            const Bytes& phrase = phrases[code];
            const std::size_t end = at + phrase.size();
            if (end <= string.size() && length[end] + 1 < length[at] &&
                std::equal(phrase.begin(), phrase.end(), &string[at])) {
                length[at] = length[end] + 1;
                choice[at] = code;
            }
        }
    }
    Bytes spelling;
    for (std::size_t at = 0; at < string.size(); at += phrases[choice[at]].size()) {
        spelling.push_back(choice[at]);
    }
    return spelling;
}

} // namespace

PackedText pack_text(std::span<const Bytes> strings) {
    Phrases phrases;
    Bytes text;
    for (const Bytes& string : strings) {
        append(text, string);
        append(text, 0);
    }
    for (const std::uint8_t letter : text) {
        phrases[letter].assign(1, letter);
    }

    PackedText packed{Bytes(2 * codes)};
    for (std::size_t code = 1; code < codes; ++code) {
        if (!phrases[code].empty()) {
            continue;
        }
        const std::size_t pair = commonest_pair(text, phrases);
        if (pair == 0) {
            break;
        }
        replace_pair(text, pair, static_cast<std::uint8_t>(code));
        store(packed.pairs, code, pair / codes, 1);
        store(packed.pairs, codes + code, pair % codes, 1);
        phrases[code] = phrases[pair / codes];
        append(phrases[code], phrases[pair % codes]);
    }

    Phrases codes_by_first_letter;
    for (std::size_t code = 1; code < codes; ++code) {
        if (!phrases[code].empty()) {
            append(codes_by_first_letter[phrases[code].front()], code);
        }
    }
    for (const Bytes& string : strings) {
        packed.strings.push_back(shortest_spelling(string, phrases, codes_by_first_letter));
    }
    return packed;
}

} // namespace rpgdb::zx
