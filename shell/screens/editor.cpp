#include "shell/screens/editor.hpp"

#include "grammar/text.hpp"

#include <algorithm>
#include <utility>

namespace rpgdb::screens {
namespace {

char32_t letter_at(std::string_view text, std::size_t offset) {
    text.remove_prefix(offset);
    return text.empty() ? 0 : text::take_letter(text);
}

/// Whether a letter starts here, and is no accent on the one before.
bool is_boundary(std::string_view text, std::size_t offset) {
    return offset >= text.size() || ((text[offset] & 0xC0) != 0x80 && columns_of(letter_at(text, offset)) != 0);
}

} // namespace

void Editor::set(const std::string& text, Stretch fault) {
    typed_at_.reset();
    replace({0, now_.text.size()}, text);
    fault_ = fault;
    now_.cursor = fault.end > 0 ? std::min(fault.end, text.size()) : text.size();
}

void Editor::replace(Stretch old, std::string_view text) {
    constexpr std::size_t most_versions = 100;
    if (std::exchange(typed_at_, std::nullopt) != old.begin && (old.end > old.begin || !text.empty())) {
        earlier_.push_back(now_);
    }
    if (earlier_.size() > most_versions) {
        earlier_.pop_front();
    }
    now_.text.replace(old.begin, old.end - old.begin, text);
    now_.cursor = old.begin + text.size();
    fault_ = {};
    killed_at_.reset();
}

void Editor::break_line() {
    const std::size_t start = line_start(cursor());
    insert("\n" + std::string(std::min(text().find_first_not_of(' ', start), cursor()) - start, ' '));
}

std::size_t Editor::before(std::size_t offset) const {
    while (offset > 0 && !is_boundary(text(), --offset)) {
    }
    return offset;
}

std::size_t Editor::after(std::size_t offset) const {
    while (offset < text().size() && !is_boundary(text(), ++offset)) {
    }
    return offset;
}

std::size_t Editor::line_start(std::size_t offset) const {
    return offset == 0 ? 0 : text().rfind('\n', offset - 1) + 1;
}

std::size_t Editor::line_end(std::size_t offset) const {
    return std::min(text().find('\n', offset), text().size());
}

std::size_t Editor::word_before(bool (*is_part)(char32_t)) const {
    std::size_t offset = cursor();
    for (const bool wanted : {false, true}) {
        while (offset > 0 && is_part(letter_at(text(), before(offset))) == wanted) {
            offset = before(offset);
        }
    }
    return offset;
}

std::size_t Editor::word_after() const {
    std::size_t offset = cursor();
    for (const bool wanted : {false, true}) {
        while (offset < text().size() && text::is_name_letter(letter_at(text(), offset)) == wanted) {
            offset = after(offset);
        }
    }
    return offset;
}

std::optional<std::size_t> Editor::destination(const Key& key) const {
    const std::size_t start = line_start(cursor());
    const std::size_t end = line_end(cursor());
    const auto same_column = [&](std::size_t offset) {
        const std::size_t limit = line_end(offset);
        for (std::size_t passed = start; passed < cursor() && offset < limit; passed = after(passed)) {
            offset = after(offset);
        }
        return std::optional(offset);
    };
    switch (key.code) {
    case Key::left:
    case ctrl('b'): return before(cursor());
    case Key::right:
    case ctrl('f'): return after(cursor());
    case Key::home:
    case ctrl('a'): return start;
    case Key::end:
    case ctrl('e'): return end;
    case alt('b'): return word_before(text::is_name_letter);
    case alt('f'): return word_after();
    case alt('<'): return 0;
    case alt('>'): return text().size();
    case Key::up:
    case ctrl('p'): return start == 0 ? std::nullopt : same_column(line_start(start - 1));
    case Key::down:
    case ctrl('n'): return end == text().size() ? std::nullopt : same_column(end + 1);
    default: return std::nullopt;
    }
}

void Editor::kill(Stretch stretch) {
    const std::string taken = text().substr(stretch.begin, stretch.end - stretch.begin);
    killed_ = killed_at_ != cursor() ? taken : stretch.begin < cursor() ? taken + killed_ : killed_ + taken;
    replace(stretch, "");
    killed_at_ = cursor();
}

bool Editor::press(const Key& key) {
    const std::size_t here = cursor();
    if (key.is_letter()) {
        std::string letter;
        text::append_letter(letter, key.code);
        insert(letter);
        typed_at_ = key.code == ' ' ? std::nullopt : std::optional(cursor());
        return true;
    }
    typed_at_.reset();
    if (const auto offset = destination(key)) {
        now_.cursor = *offset;
        killed_at_.reset();
        return true;
    }
    switch (key.code) {
    case Key::paste: insert(text::without_bom(key.text)); break;
    case Key::backspace: replace({before(here), here}, ""); break;
    case Key::erase:
    case ctrl('d'): replace({here, after(here)}, ""); break;
    case ctrl('k'): kill({here, line_end(here) == here ? after(here) : line_end(here)}); break;
    case ctrl('u'): kill({line_start(here), here}); break;
    case ctrl('w'): kill({word_before([](char32_t letter) { return !text::is_space(letter); }), here}); break;
    case alt(Key::backspace): kill({word_before(text::is_name_letter), here}); break;
    case alt('d'): kill({here, word_after()}); break;
    case ctrl('y'): insert(killed_); break;
    case alt('u'): replace({here, word_after()}, text::upper(text().substr(here, word_after() - here))); break;
    case alt('l'): replace({here, word_after()}, text::lower(text().substr(here, word_after() - here))); break;
    case ctrl('t'): {
        const std::size_t middle = here == line_end(here) ? before(here) : here;
        const Stretch both{before(middle), after(middle)};
        replace(both, text().substr(middle, both.end - middle) + text().substr(both.begin, middle - both.begin));
        break;
    }
    case ctrl('_'):
        if (!earlier_.empty()) {
            now_ = std::move(earlier_.back());
            earlier_.pop_back();
            fault_ = {};
        }
        break;
    default: return false;
    }
    return true;
}

Editor::Layout Editor::lay_out(int width, Look look) const {
    const auto styles = look == Look::rql ? highlight(text(), fault_) : std::vector(text().size(), &theme::plain);
    Layout layout{{{}}};
    int used = 0;
    for (std::size_t offset = 0; offset <= text().size(); offset = std::max(after(offset), offset + 1)) {
        const bool ends = offset == text().size() || (text()[offset] == '\n' && look == Look::rql);
        const std::string letter = ends || text()[offset] == '\t' ? " " : text().substr(offset, after(offset) - offset);
        const int columns = letter.size() == 1 && letter[0] >= ' ' && letter[0] <= '~' ? 1 : columns_of(letter);
        if (used + columns > width && used > 0) {
            layout.rows.emplace_back();
            used = 0;
        }
        if (offset <= cursor()) {
            layout.cursor = {used, static_cast<int>(layout.rows.size()) - 1};
        }
        Line& row = layout.rows.back();
        if (!ends) {
            if (row.empty() || row.back().style != *styles[offset]) {
                row.push_back({{}, *styles[offset]});
            }
            row.back().text += letter;
            used += columns;
        } else if (offset < text().size()) {
            layout.rows.emplace_back();
            used = 0;
        }
    }
    return layout;
}

} // namespace rpgdb::screens
