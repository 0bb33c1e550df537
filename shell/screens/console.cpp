#include "shell/screens/console.hpp"

#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rpgdb::screens {

Console::Console(Desk& desk, std::vector<DotCommand> commands)
    : desk_(desk), commands_(std::move(commands)), recalled_(recall_.entries().size()), map_(desk) {}

Console::~Console() {
    recall_.add(editor_.text());
}

void Console::prepare() {
    if (auto draft = std::exchange(desk_.draft, std::nullopt)) {
        set_aside();
        editor_.set(*draft);
    }
}

std::string Console::hints() const {
    if (search_) {
        return "Ctrl-R:older|Enter:take it|Esc:leave";
    }
    if (!completion_.choices.empty()) {
        return chosen_ < 0 ? "Tab:complete|Esc:close the list" : "Tab:next|Shift-Tab:previous|Enter:take it";
    }
    if (has_draft()) {
        return "Enter:runs it after a ;|Alt-Enter:new line|Ctrl-C:clear|Ctrl-X Ctrl-E:editor|Tab:complete";
    }
    return "Tab:complete|↑:history|Ctrl-R:search it|PgUp:scroll|Ctrl-D:quit|.help:commands";
}

void Console::draw_side(Area area) {
    desk_.terminal.fill(area.take_left(1), theme::faint, U'│');
    area = area.inset(1);
    const Area caption = area.take_bottom(1);
    map_.show_all(area, desk_.lit);
    map_.draw(area, {.lit = &desk_.lit});
    Line words{{map_.title() + "  ", theme::strong}};
    if (desk_.lit.size() > 0) {
        words += {{"■ ", {lit_colour}}, {counted(desk_.lit.size(), "cell") + " of the result", theme::faint}};
    }
    desk_.terminal.write(caption, words);
}

void Console::draw(Area area) {
    constexpr int narrowest_with_map = 120;
    Terminal& terminal = desk_.terminal;
    if (area.width >= narrowest_with_map) {
        draw_side(area.take_right(std::min(area.width - 76, std::min(area.width * 2 / 5, area.height * 2 + 3))));
    }
    area = area.inset(1);
    const Editor::Layout layout = editor_.lay_out(area.width - 2, Editor::Look::rql);
    const int typed_rows = std::min(static_cast<int>(layout.rows.size()), area.height - 2);
    page_ = area.height - typed_rows - 1;

    std::vector<Line> rows; // From the last up.
    const std::deque<Record>& records = desk_.transcript();
    for (auto each = records.rbegin(); each != records.rend() && std::ssize(rows) < page_ + back_; ++each) {
        const std::vector<Line> parts =
            each->is_table ? std::vector<Line>{each->line} : wrapped(each->line, area.width, 2);
        rows.insert(rows.end(), parts.rbegin(), parts.rend());
    }
    const int count = static_cast<int>(rows.size());
    back_ = std::clamp(back_, 0, std::max(count - page_, 0));
    for (int row = std::min(count, page_ + back_); row-- > back_;) {
        const Area place = area.take_top(1);
        terminal.write(place, rows[row]);
        if (columns_of(rows[row]) > place.width) {
            terminal.put({place.right(), place.y}, U'›', theme::accent);
        }
    }
    Line between;
    if (search_) {
        between = {{search_->failed ? "Not in the history: " : "Search the history: ",
                    search_->failed ? theme::error : theme::accent},
                   {search_->text}};
    } else if (back_ > 0) {
        between = {{"↓ " + counted(back_, "more line"), theme::faint}};
    }
    terminal.write(area.take_top(1), between);

    const int first = scrolled(0, layout.cursor.y, typed_rows);
    terminal.write(area.take_left(2), {{first == 0 ? "›" : "↑", theme::accent}});
    terminal.write(area, layout.rows, first);
    const Point cursor{area.x + layout.cursor.x, area.y + layout.cursor.y - first};
    terminal.place_cursor(cursor);
    if (const int height = std::min(static_cast<int>(completion_.choices.size()), list_rows); height > 0) {
        const Stretch& word = completion_.word;
        draw_choices(terminal,
                     {cursor.x - 1 - columns_of(editor_.text().substr(word.begin, word.end - word.begin)),
                      cursor.y + height < area.bottom() ? cursor.y + 1 : cursor.y - height},
                     completion_.choices, chosen_);
    }
}

void Console::run_command(const std::string& line) {
    desk_.log({});
    Line echo{{"› ", theme::accent}};
    desk_.log(echo += highlighted_line(line));
    const std::string_view whole = std::string_view(line).substr(0, line.find_last_not_of("; ") + 1);
    const std::string_view name = whole.substr(0, whole.find(' '));
    std::vector<std::string> names;
    for (const DotCommand& command : commands_) {
        if (command.name == name) {
            command.run(std::string(text::trim(whole.substr(name.size()))));
            return;
        }
        names.push_back(command.name);
    }
    const std::string hint = rpgdb::suggest(name, names);
    throw Error(fmt::format("there is no command {}", name), hint.empty() ? ".help lists them" : hint);
}

void Console::submit(const std::string& text) {
    recall_.add(text);
    recalled_ = recall_.entries().size();
    if (text.starts_with('.')) {
        run_command(text);
        return;
    }
    try {
        desk_.run(text);
    } catch (const Error& error) {
        failure_ = {text, place_of(error, {std::string(typed_source), text}).value_or(Stretch{})};
        desk_.tab = Tab::console;
        desk_.log({{"  Nothing has changed. ", theme::faint},
                   {"↑", theme::accent},
                   {" brings the text back.", theme::faint}});
    }
}

void Console::enter() {
    const std::string text(text::trim(editor_.text()));
    const std::string word = text::lower(text.substr(0, text.find_last_not_of(';') + 1));
    if (word == "help" || word == "quit" || word == "exit" || word == ".exit" || word == "\\q") {
        editor_.set("");
        submit(word == "help" ? ".help" : ".quit");
    } else if (text.starts_with('.') || is_finished(text)) {
        editor_.set("");
        submit(text);
    } else if (!text.empty()) {
        // A paste that the terminal has not marked as one brings its own indentation.
        desk_.terminal.has_keys() ? editor_.insert("\n") : editor_.break_line();
    }
}

void Console::set_aside() {
    recall_.add(editor_.text());
    recalled_ = recall_.entries().size();
    editor_.set("");
}

void Console::show_entry(std::size_t index) {
    const std::vector<std::string>& entries = recall_.entries();
    if (index > entries.size()) {
        return;
    }
    if (std::exchange(recalled_, index) == entries.size()) {
        unfinished_ = editor_.text();
    }
    const std::string& text = index == entries.size() ? unfinished_ : entries[index];
    editor_.set(text, text == failure_.first ? failure_.second : Stretch{});
}

bool Console::press_in_search(const Key& key) {
    Search& search = *search_;
    std::size_t limit = recall_.entries().size();
    if (key.is_letter()) {
        text::append_letter(search.text, key.code);
        limit = std::min(search.found + 1, limit);
    } else if (key.code == Key::backspace) {
        drop_last_letter(search.text);
    } else if (key.code == ctrl('r')) {
        limit = search.found;
    } else {
        const bool leaves = key.code == Key::escape || key.code == ctrl('g') || key.code == ctrl('c');
        if (leaves) {
            show_entry(limit);
        }
        search_.reset();
        return leaves || key.code == Key::enter;
    }
    const auto found = recall_.find(search.text, limit);
    search.failed = !found;
    if (found) {
        show_entry(search.found = *found);
    }
    return true;
}

void Console::suggest(bool was_asked) {
    constexpr std::size_t longest_text = 50000;
    const std::string& typed = editor_.text();
    const std::size_t cursor = editor_.cursor();
    if (typed.starts_with('.')) {
        const std::size_t start = typed.rfind(' ', cursor - 1) + 1;
        completion_ = {{std::min(start, cursor), cursor}};
        for (const DotCommand& command : commands_) {
            const bool has_arguments = command.arguments && typed.starts_with(command.name + " ");
            for (const Choice& choice : start == 0      ? Choices{{command.name, command.help}}
                                        : has_arguments ? command.arguments()
                                                        : Choices{}) {
                if (choice.value.starts_with(typed.substr(start, cursor - start))) {
                    completion_.choices.push_back(choice);
                }
            }
        }
    } else if (typed.size() <= longest_text) {
        completion_ = complete(desk_.world(), typed, cursor);
    }
    const Stretch& word = completion_.word;
    const bool is_begun =
        word.end > word.begin || (cursor > 0 && (typed[cursor - 1] == '.' || typed[cursor - 1] == '['));
    const bool is_whole =
        completion_.choices.size() == 1 && completion_.choices[0].value.size() == word.end - word.begin;
    if (!was_asked && (!is_begun || is_whole)) {
        completion_ = {};
    }
}

void Console::cycle(int step) {
    const int count = static_cast<int>(completion_.choices.size());
    if (count == 0) {
        return;
    }
    chosen_ = (std::max(chosen_, step < 0 ? 0 : -1) + step + count) % count;
    editor_.replace(completion_.word, completion_.choices[chosen_].value);
    completion_.word.end = editor_.cursor();
    if (count == 1) {
        completion_ = {};
        chosen_ = -1;
    }
}

bool Console::press(const Key& key) {
    if (key.code == Key::idle) {
        return true;
    }
    if (search_ && press_in_search(key)) {
        return true;
    }
    const bool is_choosing = chosen_ >= 0;
    const bool had_list = !completion_.choices.empty();
    if (had_list && (key.code == Key::tab || key.code == Key::back_tab ||
                     (is_choosing && (key.code == Key::down || key.code == Key::up)))) {
        cycle(key.code == Key::tab || key.code == Key::down ? 1 : -1);
        return true;
    }
    completion_ = {};
    chosen_ = -1;
    if (scroll_back(key, back_, page_ - 1)) {
        return true;
    }
    back_ = key.is_mouse() ? back_ : 0;
    if (std::exchange(after_ctrl_x_, key.code == ctrl('x')) && key.code == ctrl('e')) {
        editor_.set(edit_outside(desk_, editor_.text()).value_or(editor_.text()));
        return true;
    }
    if (key.code == ctrl('d') && !has_draft()) {
        throw Closed();
    }
    if (editor_.press(key)) {
        if (key.is_letter() || (had_list && key.code == Key::backspace)) {
            suggest(false);
        }
        return true;
    }
    switch (key.code) {
    case Key::enter:
        if (!is_choosing) {
            enter();
        }
        break;
    case alt(Key::enter):
    case ctrl('o'): editor_.break_line(); break;
    case Key::tab: {
        const std::string_view before = std::string_view(editor_.text()).substr(0, editor_.cursor());
        if (before.find('\n') != std::string::npos && text::trim(before.substr(before.rfind('\n'))).empty()) {
            editor_.insert("  ");
        } else {
            suggest(true);
            cycle(1);
        }
        break;
    }
    case Key::up:
    case ctrl('p'):
    case alt('p'): show_entry(recalled_ - 1); break;
    case Key::down:
    case ctrl('n'):
    case alt('n'): show_entry(recalled_ + 1); break;
    case ctrl('r'): search_ = {.found = recall_.entries().size()}; break;
    case ctrl('c'): set_aside(); break;
    default: return false;
    }
    return true;
}

} // namespace rpgdb::screens
