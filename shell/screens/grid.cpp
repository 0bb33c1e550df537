// The grid's look and its cursor.
#include "shell/screens/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rpgdb::screens {

void Grid::prepare() {
    if (view_.rows != desk_.result) {
        view_ = {.rows = desk_.result, .is_record = desk_.result->size() == 1 && desk_.result->columns() > 4};
        trail_.clear();
    }
    if (!view_.rows || view_.rows->edition == desk_.edition()) {
        return;
    }
    const std::string query = std::exchange(view_.rows->query, ""); // If it fails, the rows stay but cannot be edited.
    if (!query.empty()) {
        desk_.select(query);
        view_.rows = desk_.result;
        view_.row = std::max(std::min(view_.row, view_.rows->size() - 1), 0);
        view_.column = std::min(view_.column, view_.rows->columns() - 1);
        if (view_.order && view_.order->first < view_.rows->columns()) {
            desk_.attend([&] { view_.rows->sort(view_.order->first, view_.order->second); });
        }
    }
}

std::string Grid::hints() const {
    if (!view_.rows || view_.rows->size() == 0) {
        return trail_.empty() ? "F2:type a query|F4:choose a table" : "Backspace:back";
    }
    return fmt::format("Enter:edit|{}{}v:{}|/:find|s:sort|x:export|m:map|a:add|d:delete|w:who uses it|?:all keys",
                       type().is(catalog::Type::Kind::ref) ? "f:follow|" : "", trail_.empty() ? "" : "Bksp:back|",
                       view_.is_record ? "grid" : "one row");
}

void Grid::draw_grid(Area area) {
    Terminal& terminal = desk_.terminal;
    ResultSet& rows = *view_.rows;
    page_ = std::max(area.height - 1, 1);
    view_.top = std::min(scrolled(view_.top, view_.row, page_), std::max(rows.size() - page_, 0));
    rows.fit(view_.top, page_);
    const int margin = columns_of(counted(rows.size())) + 1;
    view_.left = std::min(view_.left, view_.column);
    for (int column = view_.column, used = margin + 1; column >= view_.left; --column) {
        used += rows.width(column) + 3;
        if (used > area.width) {
            view_.left = std::min(column + 1, view_.column);
        }
    }

    Area head = area.take_top(1);
    terminal.fill(head, theme::bar);
    head = terminal.write(head, {{fitted(view_.left > 0 ? "‹" : "", margin, Align::right) + " ", theme::bar_key}});
    for (int column = view_.left; column < rows.columns(); ++column) {
        const bool is_sorted = view_.order && view_.order->first == column;
        const bool fits = head.width >= rows.width(column) + 3;
        Style style = column == view_.column ? theme::bar_key : theme::bar;
        style.bold = true;
        head = terminal.write(head, {{!is_sorted            ? " "
                                      : view_.order->second ? "↓"
                                                            : "↑",
                                      theme::bar_key},
                                     {rows.heading(column).text, style}});
        if (!fits) {
            terminal.put({area.right() - 1, head.y}, U'›', theme::bar_key);
            break;
        }
    }
    for (int row = view_.top; row < rows.size() && area.height > 0; ++row) {
        const storage::Row values = rows.row(row);
        Area rest = terminal.write(area.take_top(1), {{fitted(counted(row + 1), margin, Align::right) + " ",
                                                       row == view_.row ? theme::accent : theme::faint}});
        for (int column = view_.left; column < rows.columns() && rest.width > 0; ++column) {
            Run cell = rows.cell(column, values[column]);
            cell.style = row == view_.row && column == view_.column ? theme::chosen : cell.style;
            shown_.push_back({{rest.x, rest.y, rows.width(column) + 3, 1}, {column, row}});
            rest = terminal.write(rest, {{"│", theme::faint}, cell});
        }
    }
}

void Grid::draw_record(Area area) {
    constexpr int most_rows = 8;
    const ResultSet& rows = *view_.rows;
    int margin = 0;
    for (const query::Heading& heading : rows.headings()) {
        margin = std::clamp(columns_of(heading.name), margin, ResultSet::max_column_width);
    }
    const storage::Row values = rows.row(view_.row);
    const int width = std::max(area.width - margin - 6, 1);
    std::vector<std::pair<int, Line>> lines;
    int cursor_end = 0;
    for (int column = 0; column < rows.columns(); ++column) {
        Run value = rows.shown(column, values[column]);
        value.text.resize(std::min<std::size_t>(value.text.size(), std::size_t{4} * most_rows * width));
        std::vector<Line> parts = wrapped({value}, width);
        parts.resize(std::min<std::size_t>(parts.size(), most_rows));
        for (const Line& part : parts) {
            Line line{
                {" " + fitted(&part == parts.data() ? rows.headings()[column].name : "", margin, Align::right) + " ",
                 column == view_.column ? theme::chosen : theme::strong},
                {"│ ", theme::faint}};
            lines.emplace_back(column, line += part);
        }
        cursor_end = column == view_.column ? static_cast<int>(lines.size()) - 1 : cursor_end;
    }
    page_ = area.height;
    for (int line = scrolled(0, cursor_end, area.height); line < std::ssize(lines) && area.height > 0; ++line) {
        shown_.push_back({area.take_top(1), {lines[line].first, view_.row}});
        desk_.terminal.write(shown_.back().first, lines[line].second);
    }
}

void Grid::draw(Area area) {
    Terminal& terminal = desk_.terminal;
    shown_.clear();
    if (!view_.rows) {
        terminal.write(area.inset(2, 1),
                       {{"The rows of the last query are shown here. There has been none yet.", theme::faint}});
        return;
    }
    const ResultSet& rows = *view_.rows;
    Area title = area.take_top(1).inset(1);
    const std::string place =
        rows.size() == 0 ? "  no rows" : fmt::format("  row {} of {}", counted(view_.row + 1), counted(rows.size()));
    terminal.write(title.take_right(columns_of(place)), {{place, theme::strong}});
    terminal.write(title, highlighted_line(rows.query));
    if (rows.size() == 0) {
        draw_grid(area);
        return;
    }
    Line foot{{rows.headings()[view_.column].name, theme::strong}, {" " + to_text(type()) + "  ", theme::faint}};
    if (!view_.is_record) {
        foot.push_back(rows.shown(view_.column, value()));
    }
    terminal.write(area.take_bottom(1).inset(1), foot);
    view_.is_record ? draw_record(area) : draw_grid(area);
}

bool Grid::move(const Key& key) {
    const ResultSet& rows = *view_.rows;
    int& down = view_.is_record ? view_.column : view_.row;
    int& across = view_.is_record ? view_.row : view_.column;
    const int height = view_.is_record ? rows.columns() : rows.size();
    const int last = (view_.is_record ? rows.size() : rows.columns()) - 1;
    switch (key.code) {
    case Key::left:
    case Key::back_tab: across = std::max(across - 1, 0); break;
    case Key::right:
    case Key::tab: across = std::min(across + 1, last); break;
    case Key::home: across = 0; break;
    case Key::end: across = last; break;
    case 'g': down = 0; break;
    case 'G': down = height - 1; break;
    case Key::press:
        for (const auto& [area, place] : shown_) {
            if (area.holds(key.at) && place.x < rows.columns() && place.y < rows.size()) {
                view_.column = place.x;
                view_.row = place.y;
            }
        }
        break;
    default: const int before = std::exchange(down, moved_in_list(key, down, height, page_)); return down != before;
    }
    return true;
}

bool Grid::press(const Key& key) {
    if (key.code == Key::backspace && !trail_.empty()) {
        go_back();
        return true;
    }
    return view_.rows && view_.rows->size() > 0 && (move(key) || act(key));
}

} // namespace rpgdb::screens
