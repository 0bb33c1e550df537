#include "export_zx/packed_text.hpp"

#include "grammar/diagnostic.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace rpgdb::zx {

namespace {

constexpr std::size_t symbol_span = 256;
constexpr std::size_t max_symbols = 255;
/// The runtime's stack takes two bytes for each level of a symbol.
constexpr std::size_t longest_phrase = 20;
/// Each symbol takes the Z80 time to read, which is counted as this much room.
constexpr double bits_a_symbol = 1;

struct Symbol {
    /// The 0 that ends a string is a letter too.
    Bytes letters;
    std::uint8_t first = Dictionary::single;
    std::uint8_t second = 0;
    /// Of its code; 0 if it has none.
    int bits = 0;
    int count = 0;
};

using Alphabet = std::vector<Symbol>;

/// What an ideal code takes for `count` symbols of one kind is count * log(all) less this.
double weight(int count) {
    return count <= 0 ? 0 : count * std::log2(count);
}

/// Makes a symbol of the pair in `text` that saves the most bits, and says whether any saves some.
bool join_best_pair(Bytes& text, Alphabet& symbols) {
    std::vector<int> singles(symbol_span);
    std::vector<int> counts(symbols.size() * symbol_span);
    for (std::size_t i = 0; i < text.size(); ++i) {
        ++singles[text[i]];
        counts[text[i] * symbol_span + (i + 1 < text.size() ? text[i + 1] : 0)] += 1;
    }
    const auto all = static_cast<int>(text.size());
    std::size_t best = counts.size();
    double best_saving = 0;
    for (std::size_t pair = 0; pair < counts.size(); ++pair) {
        const std::size_t first = pair / symbol_span;
        const std::size_t second = pair % symbol_span;
        const int count = counts[pair];
        if (count < 3 || symbols[first].letters.back() == 0 ||
            symbols[first].letters.size() + symbols[second].letters.size() > longest_phrase) {
            continue;
        }
        const int left = singles[first] - count;
        const int before = first == second ? left : singles[second];
        const double saving = weight(all) - weight(all - count) + weight(count) + weight(left) -
                              weight(singles[first]) + weight(before - count) - weight(before) + count * bits_a_symbol;
        if (saving > best_saving) {
            best = pair;
            best_saving = saving;
        }
    }
    if (best == counts.size()) {
        return false;
    }
    Symbol joined{symbols[best / symbol_span].letters, static_cast<std::uint8_t>(best / symbol_span),
                  static_cast<std::uint8_t>(best)};
    append(joined.letters, symbols[joined.second].letters);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool matches = text[i] == joined.first && i + 1 < text.size() && text[i + 1] == joined.second;
        text[kept++] = matches ? static_cast<std::uint8_t>(symbols.size()) : text[i];
        i += matches ? 1 : 0;
    }
    text.resize(kept);
    symbols.push_back(std::move(joined));
    return true;
}

/// Huffman's, up to as many trees as there are codes of the shortest length. A code longer than
/// Dictionary::longest_code would take millions of symbols, more than a disk holds.
void choose_lengths(Alphabet& symbols, const Bytes& text) {
    for (Symbol& symbol : symbols) {
        symbol.count = 0;
    }
    for (const std::uint8_t symbol : text) {
        ++symbols[symbol].count;
    }
    std::multimap<int, Bytes> trees;
    for (std::uint8_t number = 0; Symbol & symbol : symbols) {
        symbol.bits = symbol.count == 0 ? 0 : Dictionary::shortest_code;
        if (symbol.count != 0) {
            trees.emplace(symbol.count, Bytes{number});
        }
        ++number;
    }
    while (trees.size() > 1U << Dictionary::shortest_code) {
        auto joined = trees.extract(trees.begin());
        joined.key() += trees.begin()->first;
        append(joined.mapped(), trees.extract(trees.begin()).mapped());
        for (const std::uint8_t symbol : joined.mapped()) {
            ++symbols[symbol].bits;
        }
        trees.insert(std::move(joined));
    }
}

/// The symbols that spell `letters` in the fewest bits, which the order in which pairs were joined does not find.
Bytes shortest_spelling(const Bytes& letters, const Alphabet& symbols) {
    std::array<Bytes, symbol_span> by_first_letter;
    for (std::size_t symbol = 0; symbol < symbols.size(); ++symbol) {
        if (symbols[symbol].bits != 0) {
            append(by_first_letter.at(symbols[symbol].letters.front()), symbol);
        }
    }
    std::vector<int> bits(letters.size() + 1);
    Bytes choice(letters.size());
    for (std::size_t at = letters.size(); at-- > 0;) {
        bits[at] = INT_MAX / 2;
        for (const std::uint8_t symbol : by_first_letter.at(letters[at])) {
            const Bytes& phrase = symbols[symbol].letters;
            const std::size_t end = at + phrase.size();
            if (end <= letters.size() && bits[end] + symbols[symbol].bits < bits[at] &&
                std::equal(phrase.begin(), phrase.end(), &letters[at])) {
                bits[at] = bits[end] + symbols[symbol].bits;
                choice[at] = symbol;
            }
        }
    }
    Bytes spelling;
    for (std::size_t at = 0; at < letters.size(); at += symbols[choice[at]].letters.size()) {
        spelling.push_back(choice[at]);
    }
    return spelling;
}

struct BitString {
    Bytes bytes;
    /// The bits of its last byte that it uses.
    std::uint8_t last_mask = 0;
};

/// After each string comes the first of those `left`, if there is one, whose first byte begins with the bits that it
/// ends with.
PackedGroup chain_strings(std::span<const BitString> strings, std::vector<std::size_t> left) {
    PackedGroup group{{}, std::vector<std::size_t>(strings.size())};
    for (std::uint8_t used = 0; !left.empty();) {
        auto next = std::ranges::find_if(left, [&](std::size_t string) {
            return used != 0 && ((strings[string].bytes.front() ^ group.bytes.back()) & used) == 0;
        });
        if (next == left.end()) {
            next = left.begin();
            used = 0;
        } else {
            group.bytes.pop_back();
        }
        const BitString& string = strings[*next];
        group.starts[*next] = group.bytes.size();
        append(group.bytes, string.bytes);
        used = string.last_mask | (string.bytes.size() == 1 ? used : 0);
        left.erase(next);
    }
    return group;
}

/// The shortest chain of those that begin with each string, and take the others forward or backward.
PackedGroup join_strings(std::span<const BitString> strings) {
    std::vector<std::size_t> order(strings.size());
    std::iota(order.begin(), order.end(), 0);
    PackedGroup best;
    for (std::size_t turn = 0; turn < 2 * strings.size(); ++turn) {
        if (PackedGroup group = chain_strings(strings, order); turn == 0 || group.bytes.size() < best.bytes.size()) {
            best = std::move(group);
        }
        std::rotate(order.begin(), order.begin() + 1, order.end());
        if (turn + 1 == strings.size()) {
            std::ranges::reverse(order);
        }
    }
    return best;
}

PackedText encode_symbols(const Bytes& text, const Alphabet& symbols) {
    Bytes order(symbols.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint8_t it) { return static_cast<unsigned>(symbols[it].bits - 1); });
    Bytes numbers(symbol_span, Dictionary::single);
    for (std::size_t number = 0; number < order.size(); ++number) {
        store(numbers, order[number], number, 1);
    }

    PackedText packed{{Bytes(Dictionary::pairs_size), Bytes(Dictionary::longest_code)}};
    std::vector<std::uint32_t> codes(symbols.size());
    std::uint32_t next = 0;
    for (const std::uint8_t index : order) {
        const Symbol& symbol = symbols[index];
        packed.dictionary.pairs[numbers[index]] = numbers[symbol.first];
        packed.dictionary.pairs[symbol_span + numbers[index]] =
            symbol.first == Dictionary::single ? symbol.letters[0] : numbers[symbol.second];
        if (symbol.bits != 0) {
            ++packed.dictionary.code_counts.at(symbol.bits - 1);
            codes[index] = next;
            next += 0x80000000U >> (symbol.bits - 1);
        }
    }

    std::vector<BitString> strings;
    Bytes string;
    int used = 0;
    for (const std::uint8_t index : text) {
        for (int bit = 0; bit < symbols[index].bits; ++bit, ++used) {
            string.resize(used / 8 + 1);
            string.back() |= static_cast<std::uint8_t>((codes[index] << bit >> 31U) << (7 - used % 8));
        }
        if (symbols[index].letters.back() == 0) {
            strings.push_back({std::exchange(string, {}), static_cast<std::uint8_t>(0xFF80 >> (used - 1) % 8)});
            used = 0;
        }
    }
    for (std::span rest(strings); !rest.empty(); rest = rest.subspan(packed.groups.back().starts.size())) {
        packed.groups.push_back(join_strings(rest.first(std::min(rest.size(), PackedGroup::capacity))));
    }
    return packed;
}

} // namespace

PackedText pack_text(std::span<const Bytes> strings) {
    Bytes letters;
    for (const Bytes& string : strings) {
        append(letters, string);
        letters.push_back(0);
    }
    Alphabet symbols;
    Bytes text;
    Bytes symbol_of(symbol_span, Dictionary::single);
    for (const std::uint8_t letter : letters) {
        if (symbol_of[letter] == Dictionary::single) {
            store(symbol_of, letter, symbols.size(), 1);
            symbols.push_back({{letter}});
        }
        text.push_back(symbol_of[letter]);
    }
    while (symbols.size() < max_symbols && join_best_pair(text, symbols)) {
    }
    choose_lengths(symbols, text);
    for (int round = 0; round < 2; ++round) {
        text = shortest_spelling(letters, symbols);
        choose_lengths(symbols, text);
    }
    return encode_symbols(text, symbols);
}

Bytes Dictionary::unpack(ByteSpan packed) const {
    Bytes letters;
    std::size_t length = 0;
    std::size_t offset = 0;
    std::size_t first = 0;
    for (std::size_t bit = 0; bit < 8 * packed.size() && length < code_counts.size(); ++bit) {
        offset = 2 * offset + (packed[bit / 8] >> (7 - bit % 8) & 1U);
        if (offset >= code_counts[length]) {
            offset -= code_counts[length];
            first += code_counts[length++];
            continue;
        }
        Bytes waiting{static_cast<std::uint8_t>(first + offset)};
        for (std::size_t step = 0; !waiting.empty() && step < 2 * longest_phrase; ++step) {
            const std::uint8_t symbol = waiting.back();
            waiting.back() = pairs[symbol_span + symbol];
            if (pairs[symbol] != single) {
                waiting.push_back(pairs[symbol]);
            } else if (waiting.back() == 0) {
                return letters;
            } else {
                letters.push_back(waiting.back());
                waiting.pop_back();
            }
        }
        length = offset = first = 0;
    }
    throw Error("the disk's texts are damaged", "export the game again");
}

} // namespace rpgdb::zx
