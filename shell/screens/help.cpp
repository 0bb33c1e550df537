#include "shell/screens/help.hpp"

#include "grammar/parser.hpp"
#include "grammar/text.hpp"
#include "shell/screens/dialog.hpp"

#include <algorithm>
#include <utility>

namespace rpgdb::screens {

/// The build defines it.
std::map<std::string_view, std::string_view> manual_pages();

namespace {

/// Markdown's code, emphasis and links.
Line inline_markup(std::string_view text, const Style& style = theme::plain) {
    Line line{{{}, style}};
    const auto toggle = [&](const Style& other) { line.push_back({{}, line.back().style == other ? style : other}); };
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = text.substr(at);
        const bool in_code = line.back().style == theme::key;
        if (rest.starts_with('`')) {
            toggle(theme::key);
        } else if (!in_code && rest.starts_with("**")) {
            toggle(theme::strong);
            ++at;
        } else if (!in_code && rest.starts_with("](")) {
            at += std::min(rest.find(')'), rest.size());
        } else if (!rest.starts_with("\\|") && (in_code || !rest.starts_with('['))) {
            line.back().text += rest.front();
        }
    }
    return line;
}

std::vector<std::string> table_cells(const std::string& row) {
    std::vector<std::string> cells;
    for (const std::string& part : split(std::string_view(row).substr(1, row.rfind('|') - 1), '|')) {
        if (!cells.empty() && cells.back().ends_with('\\')) {
            cells.back().append("|").append(part);
        } else {
            cells.push_back(part);
        }
    }
    return cells;
}

/// The first cell of each row stands at the left, and the others are wrapped beside it.
void add_table(std::vector<Line>& lines, const std::vector<std::string>& rows, int width) {
    std::vector<std::pair<Line, Line>> entries;
    int margin = 0;
    for (const std::string& row : rows) {
        if (row.find_first_not_of("|-: ") == std::string::npos) {
            continue;
        }
        const std::vector<std::string> cells = table_cells(row);
        const bool is_heading = entries.empty();
        auto& [term, rest] = entries.emplace_back(
            inline_markup(text::trim(cells[0]), is_heading ? theme::faint : theme::strong), Line{});
        for (std::size_t i = 1; i < cells.size(); ++i) {
            rest.push_back({i > 1 ? " · " : "", theme::faint});
            rest += inline_markup(text::trim(cells[i]), is_heading ? theme::faint : theme::plain);
        }
        margin = columns_of(term) + 2 > width / 3 ? margin : std::max(margin, columns_of(term) + 2);
    }
    margin = std::max(margin, 4);
    for (auto& [term, rest] : entries) {
        if (columns_of(term) + 2 > margin) {
            lines.push_back(std::exchange(term, {}));
        }
        for (const Line& part : wrapped(rest, width - margin)) {
            Line line = std::exchange(term, {});
            line.push_back({std::string(margin - columns_of(line), ' ')});
            lines.push_back(line += part);
        }
    }
}

bool starts_block(const std::string& line) {
    return line.empty() || line.starts_with("```") || line.starts_with('|') || line.starts_with("- ") ||
           line.starts_with('#') || (line[0] >= '1' && line[0] <= '9' && line.find(". ") <= 2);
}

/// The statements of a section's blocks of RQL.
Choices examples_in(const std::string& section) {
    constexpr std::string_view opening = "```sql\n";
    Choices examples;
    for (std::size_t at = section.find(opening); at != std::string::npos; at = section.find(opening, at)) {
        at += opening.size();
        const Source block{{}, section.substr(at, section.find("```", at) - at)};
        try {
            for (grammar::Parser parser(block); const auto statement = parser.next();) {
                examples.push_back({std::string(statement->span.text()) + ";"});
            }
        } catch (const Error&) { // The block only sketches a statement.
        }
    }
    return examples;
}

} // namespace

Help::Help(Desk& desk) : Shelf(desk) {
    std::vector<Entry> entries;
    for (const auto& [file, content] : manual_pages()) {
        std::vector<Entry> sections;
        bool in_code = false;
        for (const std::string& line : split(content)) {
            in_code = in_code != line.starts_with("```");
            if (!in_code && (line.starts_with("# ") || line.starts_with("## "))) {
                const std::string title = line.substr(line.find(' ') + 1);
                sections.push_back(
                    {sections.empty() ? title : sections[0].group, sections.empty() ? "Overview" : title});
            } else if (!sections.empty() && !line.starts_with("<!--") && !line.starts_with("![")) {
                sections.back().text += line + '\n';
            }
        }
        entries.insert(file == "shell.md" ? entries.begin() : entries.end(), sections.begin(), sections.end());
    }
    stock(std::move(entries));
}

void Help::turn_to(const std::string& title) {
    search(title);
    search("");
}

std::vector<Line> Help::page(const Entry& entry, int width) {
    std::vector<Line> lines{{{entry.name == "Overview" ? entry.group : entry.name, theme::accent}}};
    const std::vector<std::string> source = split(entry.text);
    for (auto each = source.begin(); each != source.end();) {
        const auto first = each++;
        if (first->starts_with("```")) {
            each = std::find(each, source.end(), "```");
            const std::string code = text::join({first + 1, each}, "\n");
            for (const Line& part : highlighted_lines(code)) {
                Line line{{"  "}};
                lines.push_back(line += part);
                for (Run& run : lines.back()) {
                    run.style = *first == "```sql" ? run.style : theme::plain;
                }
            }
            each += each == source.end() ? 0 : 1;
        } else if (first->starts_with('|')) {
            each = std::find_if(each, source.end(), [](const std::string& line) { return !line.starts_with('|'); });
            add_table(lines, {first, each}, width);
        } else if (first->starts_with('#')) {
            lines.push_back(inline_markup(first->substr(first->find(' ') + 1), theme::strong));
        } else if (first->empty()) {
            lines.resize(lines.size() + (lines.back().empty() ? 0 : 1));
        } else {
            each = std::find_if(each, source.end(), starts_block);
            const std::string words =
                text::join(std::vector(first, each), " ", [](const std::string& line) { return text::trim(line); });
            const std::vector<Line> parts = wrapped(inline_markup(words), width, first->starts_with("- ") ? 2 : 0);
            lines.insert(lines.end(), parts.begin(), parts.end());
        }
    }
    return lines;
}

std::string Help::hints() const {
    return std::string("↑↓:topic|PgDn:scroll|/:find|") +
           (chosen()->text.find("```sql") == std::string::npos ? "" : "Enter:try an example|") +
           "Tab:next chapter|Esc:back";
}

bool Help::press(const Key& key) {
    if (key.code != Key::enter) {
        return Shelf::press(key);
    }
    const Choices examples = examples_in(chosen()->text);
    if (examples.empty()) {
        throw Error("this page has no example to try");
    }
    desk().draft = examples.size() == 1 ? examples[0].value : pick(desk(), "Try", examples);
    desk().tab = desk().draft ? Tab::console : Tab::help;
    return true;
}

} // namespace rpgdb::screens
