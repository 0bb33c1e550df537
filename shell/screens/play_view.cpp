// The play pane's look.
#include "shell/screens/play_pane.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::screens {

std::string PlayPane::hints() const {
    if (!play_) {
        return "R:try again|N:start as the world has it";
    }
    std::string tools =
        "Bksp:step back|R:restart|W:watch|T:party|V:dots or blocks|O:record|S:setup|D:other dice|?:all keys";
    const machine::Question& question = play_->question();
    if (question.awaiting == machine::Awaiting::number || question.is_typed) {
        return "Enter:answer|Bksp:step back";
    }
    switch (question.awaiting) {
    case machine::Awaiting::command:
        return std::string("←↑↓→:move|Tab:verbs|") + (play_->image().is_real_time ? "P:pause|" : "") + tools;
    case machine::Awaiting::pick:
        return std::string("1-9 Enter:choose|") + (question.can_cancel ? "0:cancel|" : "") + tools;
    default: return tools;
    }
}

void PlayPane::draw_side(Area area) {
    Terminal& terminal = desk_.terminal;
    area.take_left(1);
    const auto put = [&](const Line& line) {
        const std::vector<Line> rows = wrapped(line, area.width, 1);
        terminal.write(area.take_top(static_cast<int>(rows.size())), rows, 0);
    };
    put({{fmt::format("Turn {}", play_->commands()), theme::strong}, {fmt::format(" seed {}", seed_), theme::faint}});
    if (is_paused_ && play_->image().is_real_time) {
        put({{"Paused", theme::chosen}});
    }
    for (const auto& [expression, value] : watches_) {
        put({{fitted(expression.starts_with("play.") ? expression.substr(5) : expression, area.width), theme::faint}});
        put({{" "}, value});
    }
    area.take_top(1);
    put({{"Rules fired", theme::accent}});
    std::vector<std::pair<std::string, int>> rules; // A rule that fires again keeps its first place.
    for (const std::string& name : play_->fired()) {
        const auto known =
            std::find_if(rules.begin(), rules.end(), [&](const auto& each) { return each.first == name; });
        ++(known == rules.end() ? rules.emplace_back(name, 0) : *known).second;
    }
    for (std::size_t i = 0; i < rules.size() && area.height > 0; ++i) {
        const std::string times = rules[i].second > 1 ? fmt::format(" ×{}", rules[i].second) : "";
        const bool is_last_room = area.height == 1 && i + 1 < rules.size();
        put(is_last_room
                ? Line{{fmt::format("and {} more", rules.size() - i), theme::faint}}
                : Line{{fitted(rules[i].first, std::min(columns_of(rules[i].first), area.width - columns_of(times)))},
                       {times, theme::faint}});
    }
}

void PlayPane::draw_map(Area area) {
    const std::string name = play_->party_cell();
    const auto cell = storage::parse_cell(name);
    if (const auto spot = cell ? desk_.atlas().spot(*cell) : std::nullopt) {
        desk_.terminal.write(area.take_bottom(1), {{name, theme::strong}});
        map_.go(*spot);
        map_.zoom(0);
        map_.draw(area, {.party = name});
    }
}

std::vector<Line> PlayPane::question_lines(int width, int most_rows) {
    const machine::Question& question = play_->question();
    buttons_.clear();
    if (question.awaiting == machine::Awaiting::nothing) {
        return {{{"The end.", theme::accent}}};
    }
    if (question.awaiting == machine::Awaiting::number || question.is_typed) {
        const std::string range =
            fmt::format("{}{} to {} ", question.slot_for != 0 ? "Slots last until you leave. Slot " : "", question.low,
                        question.high);
        return {{{question.is_typed ? "" : range, theme::faint}, {"› ", theme::accent}, {typed_}}};
    }
    std::vector<std::string> labels;
    int widest = 0;
    for (const machine::Option& option : question.menu) {
        widest = std::max(widest, columns_of(labels.emplace_back(spell(play_->image(), option.label))));
    }
    const int span = std::min(widest + 5, width);
    menu_columns_ = width / span;
    const int count = static_cast<int>(labels.size());
    const int first = scrolled(0, option_ / menu_columns_, most_rows) * menu_columns_;
    std::vector<Line> lines;
    for (int option = first; option < std::min(count, first + most_rows * menu_columns_); ++option) {
        const Point at{(option - first) % menu_columns_, (option - first) / menu_columns_};
        lines.resize(at.y + 1);
        lines.back() +=
            {{option < 9 ? std::to_string(option + 1) : " ", theme::accent},
             {" " + fitted(labels[option], span - 5) + " ", option == option_ ? theme::chosen : theme::plain},
             {"  "}};
        buttons_.push_back({{at.x * span, at.y, span, 1}, option});
    }
    if (first + most_rows * menu_columns_ < count) {
        lines.back().back() = {" ↓", theme::accent};
    }
    return lines;
}

/// It keeps to the last `least_rows` of the area, and covers more only for a menu or for what is new.
void PlayPane::draw_story(Area area, int least_rows) {
    Terminal& terminal = desk_.terminal;
    const int width = std::min(area.width - 2, 100);
    const std::vector<Line> question = question_lines(width, std::max(area.height / 2, 1));
    const int asking = static_cast<int>(question.size());
    const std::vector<Run>& story = play_->story();
    std::vector<Line> rows; // From the last up.
    int fresh = 0;
    for (std::size_t index = story.size(); index-- > 0 && std::ssize(rows) < area.height + story_back_;) {
        for (std::vector<std::string> lines = split(story[index].text); !lines.empty(); lines.pop_back()) {
            const std::vector<Line> parts =
                wrapped({{lines.back(), index < play_->news() ? theme::faint : story[index].style}}, width);
            rows.insert(rows.end(), parts.rbegin(), parts.rend());
        }
        fresh = index < play_->news() ? fresh : static_cast<int>(rows.size());
    }
    area = area.take_bottom(std::max(least_rows, fresh + asking));
    terminal.fill(area, theme::plain);
    area = area.inset(1);
    const int count = static_cast<int>(rows.size());
    const int room = area.height - asking;
    story_back_ = std::clamp(story_back_, 0, std::max(count - room, 0));
    for (int row = std::min(count, room + story_back_); row-- > story_back_;) {
        terminal.write(area.take_top(1), rows[row]);
    }
    terminal.write(area, question, 0);
    for (auto& [button, option] : buttons_) {
        button.x += area.x;
        button.y += area.y;
    }
    if (play_->awaiting() == machine::Awaiting::number || play_->question().is_typed) {
        terminal.place_cursor(Point{area.x + columns_of(question[0]), area.y});
    }
}

void PlayPane::draw(Area area) {
    constexpr int least_story = 4;
    constexpr int least_side = 16;
    if (!play_) {
        throw Error(failure_.value_or(Error("the game could not be built")));
    }
    const Point size = view_size({area.width - label_columns - least_side, area.height - 1 - least_story});
    view_ = {area.x, area.y, size.x, size.y};
    draw_scene(desk_.terminal, view_, play_->image(), play_->scene(),
               desk_.terminal.has_colour() ? grain_ : Grain::dots);
    const int right = view_.right() + label_columns;
    Area side{right, area.y, area.right() - right, size.y + 1};
    if (side.width >= 2 * least_side + 8) {
        draw_map(side.take_right(side.width - least_side - 6).inset(1));
    }
    if (side.width >= least_side) {
        draw_side(side);
    }
    draw_story(area, area.height - size.y - 1);
}

} // namespace rpgdb::screens
