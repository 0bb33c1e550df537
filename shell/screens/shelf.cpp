#include "shell/screens/shelf.hpp"

#include "grammar/text.hpp"
#include "shell/screens/dialog.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::screens {
namespace {

/// 0 if the entry lacks the text. A name counts for more than any number of mentions.
std::size_t likelihood(const std::string& name, const std::string& body, const std::string& sought) {
    constexpr std::size_t many = 1000000;
    const std::string title = text::lower(name);
    const std::string words = text::lower(body);
    std::size_t score = title == sought ? 2 * many : title.find(sought) != std::string::npos ? many : 0;
    for (std::size_t at = words.find(sought); at != std::string::npos; at = words.find(sought, at + 1)) {
        ++score;
    }
    return score;
}

} // namespace

void Shelf::narrow() {
    shown_.clear();
    for (int index = 0; index < std::ssize(entries_); ++index) {
        if (sought_.empty() || likelihood(entries_[index].name, entries_[index].text, sought_) > 0) {
            shown_.push_back(index);
        }
    }
    paged_.reset();
}

void Shelf::stock(std::vector<Entry> entries) {
    const Entry former = chosen() == nullptr ? Entry{} : *chosen();
    entries_ = std::move(entries);
    narrow();
    const auto same = std::find_if(shown_.begin(), shown_.end(), [&](int index) {
        return entries_[index].name == former.name && entries_[index].group == former.group;
    });
    place_ = same != shown_.end() ? static_cast<int>(same - shown_.begin())
                                  : moved_in_list({}, place_, static_cast<int>(shown_.size()), 0);
}

void Shelf::search(const std::string& text) {
    sought_ = text::lower(text);
    if (sought_.empty()) {
        stock(entries_);
        return;
    }
    narrow();
    const auto score = [&](int index) { return likelihood(entries_[index].name, entries_[index].text, sought_); };
    place_ = static_cast<int>(
        std::max_element(shown_.begin(), shown_.end(), [&](int a, int b) { return score(a) < score(b); }) -
        shown_.begin());
    page_top_ = 0;
    if (shown_.empty()) {
        search("");
        throw Error(fmt::format("nothing here speaks of '{}'", text));
    }
}

void Shelf::draw_list(Area area) {
    Terminal& terminal = desk_.terminal;
    if (!sought_.empty()) {
        terminal.write(area.take_top(1), {{" / ", theme::accent}, {sought_}, {"  Esc clears", theme::faint}});
    }
    std::vector<int> rows; // Places; a heading is that of its first entry, inverted.
    int cursor = 0;
    for (int place = 0; place < std::ssize(shown_); ++place) {
        if (place == 0 || entries_[shown_[place]].group != entries_[shown_[place - 1]].group) {
            rows.push_back(~place);
        }
        cursor = place == place_ ? static_cast<int>(rows.size()) : cursor;
        rows.push_back(place);
    }
    list_top_ = scrolled(scrolled(list_top_, std::max(cursor - 1, 0), area.height), cursor, area.height);
    buttons_.clear();
    for (int row = list_top_; row < std::ssize(rows) && area.height > 0; ++row) {
        const int place = std::max(rows[row], ~rows[row]);
        const Entry& entry = entries_[shown_[place]];
        buttons_.emplace_back(area.take_top(1), place);
        terminal.write(buttons_.back().first, {rows[row] < 0 ? Run{fitted(" " + entry.group, area.width), theme::accent}
                                                             : Run{fitted("  " + entry.name, area.width),
                                                                   place == place_ ? theme::chosen : theme::plain}});
    }
}

void Shelf::draw(Area area) {
    constexpr int widest_page = 120;
    draw_list(area.take_left(std::clamp(area.width / 4, 22, 32)));
    desk_.terminal.fill(area.take_left(1), theme::faint, U'│');
    page_area_ = area.inset(1);
    if (chosen() == nullptr) {
        return;
    }
    const std::pair wanted(shown_[place_], std::min(page_area_.width, widest_page));
    if (paged_ != wanted) {
        page_.clear();
        for (const Line& line : page(*chosen(), wanted.second)) {
            const std::vector<Line> parts = wrapped(line, wanted.second, 2);
            page_.insert(page_.end(), parts.begin(), parts.end());
        }
        paged_ = wanted;
    }
    const int hidden = static_cast<int>(page_.size()) - area.height;
    page_top_ = std::max(std::min(page_top_, hidden), 0);
    desk_.terminal.write(page_area_, page_, page_top_);
    if (hidden > 0) {
        const int thumb = std::max(area.height * area.height / static_cast<int>(page_.size()), 1);
        desk_.terminal.fill({area.right() - 1, area.y + (area.height - thumb) * page_top_ / hidden, 1, thumb},
                            theme::faint, U'▐');
    }
}

bool Shelf::press(const Key& key) {
    const int count = static_cast<int>(shown_.size());
    const int before = place_;
    const auto next_group = [&](int step) {
        for (const Entry* first = chosen(); count > 0 && chosen()->group == first->group;) {
            if ((place_ = (place_ + step + count) % count) == before) {
                break;
            }
        }
    };
    if (key.code == Key::page_up || key.code == Key::page_down || (key.is_mouse() && page_area_.holds(key.at))) {
        page_top_ = moved_in_list(key, page_top_, static_cast<int>(page_.size()), page_area_.height - 2);
        return true;
    }
    switch (key.code) {
    case '/': search(prompt(desk_, {"Find"}).value_or(sought_)); return true;
    case Key::escape:
        if (sought_.empty()) {
            return false;
        }
        search("");
        return true;
    case Key::tab:
    case Key::right: next_group(1); break;
    case Key::back_tab:
    case Key::left: next_group(-1); break;
    case Key::home: place_ = 0; break;
    case Key::end: place_ = std::max(count - 1, 0); break;
    case Key::press:
        for (const auto& [area, place] : buttons_) {
            place_ = area.holds(key.at) && place < count ? place : place_;
        }
        break;
    default: place_ = moved_in_list(key, place_, count, page_area_.height);
    }
    page_top_ = place_ == before ? page_top_ : 0;
    return place_ != before;
}

} // namespace rpgdb::screens
