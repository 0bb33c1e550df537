#include "dbms/catalog/definitions.hpp"

#include "grammar/overloaded.hpp"
#include "grammar/parser.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace rpgdb::catalog {
namespace {

constexpr std::array<std::string_view, 11> kind_names{"table", "view", "index",      "function", "procedure", "event",
                                                      "rule",  "test", "alteration", "use",      "remark"};

int lines_in(std::string_view text) {
    return static_cast<int>(std::count(text.begin(), text.end(), '\n'));
}

/// The statement as typed, closed so that another can follow it.
std::string closed_text(const ast::Statement& statement) {
    std::string text(statement.as_typed.text());
    const Span after{statement.span.source, statement.span.end, statement.as_typed.end};
    if (grammar::read_token(after).kind == grammar::Token::Kind::end) {
        text.insert(statement.span.end - statement.as_typed.begin, ";");
    }
    return std::string(text::without_bom(text)) + (text.ends_with('\n') ? "" : "\n");
}

/// Takes the next word off the text; empty if there is none.
std::string_view take_word(std::string_view& text) {
    for (std::string_view start = text; !start.empty();) {
        const std::string_view word = start.substr(0, start.size() - text.size());
        if (text.empty() || !text::is_name_letter(text::take_letter(text))) {
            if (!word.empty()) {
                return word;
            }
            start = text;
        }
    }
    return {};
}

} // namespace

std::string module_file(std::string_view module) {
    return fmt::format("modules/{}.rql", module);
}

std::string_view to_text(Definition::Kind kind) {
    return kind_names[static_cast<std::size_t>(kind)];
}

std::optional<std::pair<Definition::Kind, ast::Name>> defined_by(const ast::Statement& statement) {
    using Kind = Definition::Kind;
    using Result = std::optional<std::pair<Kind, ast::Name>>;
    return std::visit(Overloaded{[](const ast::CreateTable& node) {
                                     return Result({Kind::table, node.name});
                                 },
                                 [](const ast::AlterTable& node) {
                                     return Result({Kind::alteration, node.table});
                                 },
                                 [](const ast::CreateIndex& node) {
                                     return Result({Kind::index, node.name});
                                 },
                                 [](const ast::CreateView& node) {
                                     return Result({Kind::view, node.view.name});
                                 },
                                 [](const ast::CreateFunction& node) {
                                     return Result({Kind::function, node.name});
                                 },
                                 [](const ast::CreateProcedure& node) {
                                     return Result({Kind::procedure, node.name});
                                 },
                                 [](const ast::CreateEvent& node) {
                                     return Result({Kind::event, node.name});
                                 },
                                 [](const ast::CreateRule& node) {
                                     return Result({Kind::rule, node.name});
                                 },
                                 [](const ast::CreateTest& node) {
                                     return Result({Kind::test, node.name});
                                 },
                                 [](const ast::Use& /*node*/) {
                                     return Result({Kind::use, ast::Name{}});
                                 },
                                 [](const auto& /*node*/) { return Result(); }},
                      statement.node);
}

const ast::Statement& Definition::statement() const {
    if (!statement_) {
        owner_->number_lines();
        source_ = std::make_shared<const Source>(Source{file, text, first_line_});
        statement_ = grammar::Parser(*source_).next();
    }
    if (!statement_) {
        damaged();
    }
    return *statement_;
}

void Definition::damaged() const {
    throw Error(fmt::format("the world is damaged: the definition of '{}' is not what it should be", name),
                "restore it from a copy");
}

void Definitions::read() const {
    if (has_read_) {
        return;
    }
    all_.clear();
    by_name_.clear();
    by_word_.reset();
    has_lines_ = false;
    for (storage::Statement row(connection_, "SELECT place, file, kind, name, text FROM rpgdb_definitions ORDER BY 1");
         row.step();) {
        Definition& each = all_.emplace_back();
        each.owner_ = this;
        each.place_ = row.integer(0);
        each.file = row.bytes(1);
        each.name = row.bytes(3);
        each.text = row.bytes(4);
        const auto* kind = std::find(kind_names.begin(), kind_names.end(), row.bytes(2));
        if (kind == kind_names.end()) {
            each.damaged();
        }
        each.kind = static_cast<Kind>(kind - kind_names.begin());
        by_name_.emplace(Name{each.kind, each.name}, std::prev(all_.end()));
    }
    has_read_ = true;
    number_lines();
}

void Definitions::number_lines() const {
    if (std::exchange(has_lines_, true)) {
        return;
    }
    next_line_.clear();
    for (Definition& each : all_) {
        int& line = next_line_.try_emplace(each.file, 1).first->second;
        each.first_line_ = std::exchange(line, line + lines_in(each.text));
    }
}

void Definitions::index_words(const Definition& definition) const {
    const Name name{definition.kind == Kind::alteration ? Kind::table : definition.kind, definition.name};
    const std::string words = text::lower(definition.text);
    for (std::string_view rest = words; !rest.empty();) {
        std::vector<Name>& holders = (*by_word_)[std::string(take_word(rest))];
        if (holders.empty() || holders.back() != name) {
            holders.push_back(name);
        }
    }
}

void Definitions::note_change(const Definition& definition) {
    ++version_;
    shape_version_ += shapes_table(definition.kind) ? 1 : 0;
    if (by_word_) {
        index_words(definition);
    }
}

const std::list<Definition>& Definitions::all() const {
    read();
    return all_;
}

std::vector<const Definition*> Definitions::named(Kind kind, std::string_view name) const {
    read();
    std::vector<const Definition*> found;
    for (auto [each, last] = by_name_.equal_range(Name{kind, name}); each != last; ++each) {
        found.push_back(&*each->second);
    }
    return found;
}

const Definition* Definitions::find(Kind kind, std::string_view name) const {
    const Definition* best = nullptr;
    for (const Definition* each : named(kind, name)) {
        best = best == nullptr || best->in_module() || !each->in_module() ? each : best;
    }
    return best;
}

const Definition& Definitions::get(Kind kind, const ast::Name& name) const {
    if (const Definition* found = find(kind, name.text)) {
        return *found;
    }
    throw Error(name.span, fmt::format("there is no {} '{}'", to_text(kind), name.text),
                suggest(name.text, names(kind)));
}

std::vector<std::string> Definitions::names(Kind kind) const {
    read();
    std::vector<std::string> found;
    for (auto each = by_name_.lower_bound(Name{kind, ""}); each != by_name_.end() && each->first.first == kind;
         each = by_name_.upper_bound(each->first)) {
        found.push_back(each->first.second);
    }
    return found;
}

std::vector<const Definition*> Definitions::of_kind(Kind kind) const {
    std::vector<const Definition*> found;
    for (const std::string& name : names(kind)) {
        found.push_back(find(kind, name));
    }
    return found;
}

std::vector<const Definition*> Definitions::mentioning(const std::vector<std::string>& names) const {
    if (read(); !by_word_) {
        by_word_.emplace();
        std::for_each(all_.begin(), all_.end(), [this](const Definition& each) { index_words(each); });
    }
    std::set<Name> holders;
    for (std::string_view name : names) { // A name with no word in it finds the empty word, which ends every text.
        if (const auto found = by_word_->find(std::string(take_word(name))); found != by_word_->end()) {
            holders.insert(found->second.begin(), found->second.end());
        }
    }
    std::vector<const Definition*> found;
    found.reserve(holders.size());
    for (const auto& [kind, name] : holders) {
        found.push_back(find(kind, name));
    }
    std::erase(found, nullptr);
    std::sort(found.begin(), found.end(), [](const auto* a, const auto* b) { return a->place_ < b->place_; });
    return found;
}

Definitions::Index::iterator Definitions::entry_of(const Definition& definition) {
    auto each = by_name_.lower_bound(Name{definition.kind, definition.name});
    while (&*each->second != &definition) {
        ++each;
    }
    return each;
}

const Definition& Definitions::add(std::string_view file, Kind kind, std::string name, std::string text) {
    read();
    Definition added;
    added.owner_ = this;
    added.place_ = all_.empty() ? 1 : all_.back().place_ + 1;
    added.file = file;
    added.kind = kind;
    added.name = std::move(name);
    added.text = std::move(text);
    connection_.run("INSERT INTO rpgdb_definitions VALUES (?, ?, ?, ?, ?)",
                    {added.place_, added.file, std::string(to_text(kind)), added.name, added.text});
    int& line = next_line_.try_emplace(added.file, 1).first->second;
    added.first_line_ = std::exchange(line, line + lines_in(added.text));
    all_.push_back(std::move(added));
    by_name_.emplace(Name{kind, all_.back().name}, std::prev(all_.end()));
    note_change(all_.back());
    return all_.back();
}

const Definition& Definitions::add(std::string_view file, const ast::Statement& statement, const SourcePtr& source,
                                   const Definition* replaced) {
    const auto [kind, name] = defined_by(statement).value();
    std::string text = closed_text(statement);
    if (source->name != file) { // It comes from elsewhere, so the space before it means nothing here.
        read();
        const bool first = !next_line_.contains(file) || (replaced != nullptr && replaced->first_line_ == 1);
        text.replace(0, text.find_first_not_of(" \t\r\n"), first || kind == Kind::use ? "" : "\n");
    }
    if (replaced != nullptr) {
        rewrite(own(*replaced), text);
    }
    Definition& kept = own(replaced != nullptr ? *replaced : add(file, kind, name.text, text));
    kept.source_ = source;
    kept.statement_ = statement;
    return kept;
}

void Definitions::rewrite(Definition& definition, std::string text) {
    connection_.run("UPDATE rpgdb_definitions SET text = ? WHERE place = ?", {text, definition.place_});
    has_lines_ = has_lines_ && lines_in(text) == lines_in(definition.text);
    definition.text = std::move(text);
    definition.statement_.reset();
    note_change(definition);
}

void Definitions::edit(const Definition& definition, std::vector<Edit> edits) {
    std::sort(edits.begin(), edits.end(), [](const Edit& a, const Edit& b) { return a.span.begin < b.span.begin; });
    const ast::Statement& statement = definition.statement();
    const Source stored{definition.file, definition.text};
    const std::uint32_t start = grammar::Parser(stored).next().value().span.begin;

    std::string text;
    std::size_t copied = 0;
    for (const Edit& each : edits) {
        const std::size_t from = each.span.begin - statement.span.begin + start;
        if (from >= copied) { // One stretch may be listed twice.
            text += definition.text.substr(copied, from - copied) + each.text;
            copied = from + each.span.text().size();
        }
    }
    rewrite(own(definition), text + definition.text.substr(copied));
}

void Definitions::rename(const Definition& definition, std::string name) {
    connection_.run("UPDATE rpgdb_definitions SET name = ? WHERE place = ?", {name, definition.place_});
    auto entry = by_name_.extract(entry_of(definition));
    entry.mapped()->name = entry.key().second = std::move(name);
    by_name_.insert(std::move(entry));
    note_change(definition);
}

void Definitions::remove(const Definition& definition) {
    rewrite(own(definition), "");
    connection_.run("DELETE FROM rpgdb_definitions WHERE place = ?", {definition.place_});
    const auto entry = entry_of(definition);
    all_.erase(entry->second);
    by_name_.erase(entry);
}

void Definitions::forget() {
    has_read_ = false;
    ++version_;
    ++shape_version_;
}

} // namespace rpgdb::catalog
