#include "shell/screens/style.hpp"

#include "grammar/text.hpp"

#include <algorithm>
#include <cwchar>

namespace rpgdb::screens {

Area Area::take_top(int rows) {
    rows = std::clamp(rows, 0, std::max(height, 0));
    y += rows;
    height -= rows;
    return {x, y - rows, width, rows};
}

Area Area::take_bottom(int rows) {
    rows = std::clamp(rows, 0, std::max(height, 0));
    height -= rows;
    return {x, bottom(), width, rows};
}

Area Area::take_left(int columns) {
    columns = std::clamp(columns, 0, std::max(width, 0));
    x += columns;
    width -= columns;
    return {x - columns, y, columns, height};
}

Area Area::take_right(int columns) {
    columns = std::clamp(columns, 0, std::max(width, 0));
    width -= columns;
    return {right(), y, columns, height};
}

Rgb blend(Rgb from, Rgb to, int percent) {
    Rgb mixed = 0;
    for (const int shift : {0, 8, 16}) {
        mixed |= ((from >> shift & 0xFF) * (100 - percent) + (to >> shift & 0xFF) * percent) / 100 << shift;
    }
    return mixed;
}

Line& operator+=(Line& line, const Line& more) {
    line.insert(line.end(), more.begin(), more.end());
    return line;
}

std::u32string shown_letters(std::string_view text) {
    std::u32string letters = text::letters(text::printable(text));
    std::replace_if(
        letters.begin(), letters.end(), [](char32_t letter) { return columns_of(letter) < 0; }, U'\uFFFD');
    return letters;
}

int columns_of(char32_t letter) {
    return wcwidth(static_cast<wchar_t>(letter)); // The measure that ncurses uses.
}

int columns_of(std::string_view text) {
    int columns = 0;
    for (const char32_t letter : shown_letters(text)) {
        columns += columns_of(letter);
    }
    return columns;
}

int columns_of(const Line& line) {
    int columns = 0;
    for (const Run& run : line) {
        columns += columns_of(run.text);
    }
    return columns;
}

std::string fitted(std::string_view text, int width, Align align) {
    constexpr int most_bytes_a_column = 16;
    text = text.substr(0, static_cast<std::size_t>(std::max(width, 0) + 1) * most_bytes_a_column);
    const bool is_cut = columns_of(text) > width;
    int room = width - (is_cut ? 1 : 0);
    std::string result;
    for (const char32_t letter : shown_letters(text)) {
        if (columns_of(letter) > room) {
            break;
        }
        room -= columns_of(letter);
        text::append_letter(result, letter);
    }
    result += is_cut && width > 0 ? "…" : "";
    return result.insert(align == Align::left ? result.size() : 0, std::max(room, 0), ' ');
}

std::vector<Line> wrapped(const Line& line, int width, int hang) {
    std::u32string letters;
    std::vector<const Style*> styles;
    for (const Run& run : line) {
        letters += shown_letters(run.text);
        styles.resize(letters.size(), &run.style);
    }
    const int indent = std::min(static_cast<int>(std::min(letters.find_first_not_of(U' '), letters.size())) + hang,
                                std::max(width / 2, 0));
    std::vector<Line> lines;
    std::size_t start = 0;
    do {
        Line& row = lines.emplace_back(Line{{std::string(start == 0 ? 0 : indent, ' ')}});
        std::size_t end = start;
        for (int room = width - (start == 0 ? 0 : indent);
             end < letters.size() && (end == start || columns_of(letters[end]) <= room);) {
            room -= columns_of(letters[end++]);
        }
        const std::size_t space = std::u32string_view(letters).substr(start, end - start + 1).rfind(U' ');
        if (end < letters.size() && space != std::u32string::npos && space > (end - start) / 3) {
            end = start + space;
        }
        for (; start < end; ++start) {
            if (row.back().style != *styles[start]) {
                row.push_back({{}, *styles[start]});
            }
            text::append_letter(row.back().text, letters[start]);
        }
        start = letters.find_first_not_of(U' ', end);
    } while (start < letters.size());
    return lines;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        parts.emplace_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

void drop_last_letter(std::string& text) {
    for (bool is_whole = false; !is_whole && !text.empty(); text.pop_back()) {
        is_whole = (text.back() & 0xC0) != 0x80;
    }
}

std::string counted(std::size_t number, std::string_view noun) {
    std::string digits = std::to_string(number);
    for (auto place = std::ssize(digits) - 3; place > 0; place -= 3) {
        digits.insert(place, ",");
    }
    return noun.empty() ? digits : digits.append(" ").append(noun).append(number == 1 ? "" : "s");
}

int scrolled(int first, int wanted, int size) {
    return std::min(std::max(first, wanted - size + 1), wanted);
}

} // namespace rpgdb::screens
