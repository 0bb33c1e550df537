#include "dbms/exchange/merge.hpp"

#include "dbms/catalog/definitions.hpp"
#include "dbms/exchange/text_file.hpp"
#include "grammar/parser.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <set>

namespace rpgdb::exchange {
namespace {

/// A file's statements, each with the comments above it. A definition is known by its name, and the rest by its text.
struct ScriptParts {
    explicit ScriptParts(const Source& source) {
        grammar::Parser parser(source);
        while (const auto statement = parser.next()) {
            const auto defined = catalog::defined_by(*statement);
            const bool is_named = defined && defined->first != catalog::Definition::Kind::alteration &&
                                  defined->first != catalog::Definition::Kind::use;
            std::string name = is_named ? fmt::format("{} {}", to_text(defined->first), defined->second.text)
                                        : std::string(statement->span.text());
            if (!is_named) {
                nameless.insert(name);
            }
            while (!texts.emplace(name, statement->as_typed.text()).second) {
                name += ' ';
            }
            places[name] = order.size();
            order.push_back(std::move(name));
        }
        texts[""] = parser.rest().text();
    }

    /// A new statement that stands where a nameless one has gone is taken for an edit of it, so two edits meet.
    void follow_edits(const ScriptParts& base) {
        auto old = base.order.begin();
        for (std::string& name : order) {
            if (base.texts.contains(name)) {
                old = base.order.begin() + static_cast<std::ptrdiff_t>(base.places.at(name)) + 1;
            } else if (nameless.contains(name)) {
                old = std::find_if(old, base.order.end(), [&](const std::string& each) {
                    return base.nameless.contains(each) || texts.contains(each);
                });
                if (old != base.order.end() && !texts.contains(*old)) {
                    texts[*old] = texts.extract(name).mapped();
                    name = *old++;
                }
            }
        }
    }

    [[nodiscard]] std::string_view text(const std::string& name) const {
        return texts.contains(name) ? texts.at(name) : "";
    }

    std::vector<std::string> order;
    /// In `order`, as it was read.
    std::map<std::string, std::size_t> places;
    std::set<std::string> nameless;
    /// What follows the last statement has the empty name.
    std::map<std::string, std::string_view> texts;
};

/// The stretch of `base` that `changed` has something else for, from the first line that differs to the last.
struct Stretch {
    Stretch(std::string_view base, std::string_view changed) {
        const auto same = std::mismatch(base.begin(), base.end(), changed.begin(), changed.end()).first - base.begin();
        begin = base.substr(0, same).rfind('\n') + 1;
        const auto differing =
            base.rend() -
            std::mismatch(base.rbegin(), base.rend() - same, changed.rbegin(), changed.rend() - same).first;
        end = std::min(base.find('\n', differing), base.size());
        text = changed.substr(begin, changed.size() - (base.size() - end) - begin);
    }

    std::size_t begin = 0;
    std::size_t end = 0;
    std::string_view text;
};

/// Nothing if the two sides changed the same stretch of lines.
std::optional<std::string> merge_lines(std::string_view base, std::string_view ours, std::string_view theirs) {
    if (const std::string_view* side = merge_value(base, ours, theirs)) {
        return std::string(*side);
    }
    if (base.empty() && text::trim(ours) == text::trim(theirs)) {
        return std::string(ours);
    }
    Stretch first(base, ours);
    Stretch second(base, theirs);
    if (second.begin < first.begin) {
        std::swap(first, second);
    }
    if (first.end >= second.begin) {
        return std::nullopt;
    }
    return std::string(base)
        .replace(second.begin, second.end - second.begin, second.text)
        .replace(first.begin, first.end - first.begin, first.text);
}

} // namespace

Merged merge_scripts(const Versions& versions) {
    const ScriptParts base(versions.base);
    ScriptParts ours(versions.ours);
    ScriptParts theirs(versions.theirs);
    ours.follow_edits(base);
    theirs.follow_edits(base);

    // Order counts, as one INSERT may need another. It is that of the side which moved something, if one did.
    const auto shared_order = [&](const ScriptParts& side) {
        std::vector<std::string> names;
        std::copy_if(side.order.begin(), side.order.end(), std::back_inserter(names), [&](const std::string& name) {
            return base.texts.contains(name) && ours.texts.contains(name) && theirs.texts.contains(name);
        });
        return names;
    };
    Merged merged;
    const bool they_moved = shared_order(theirs) != shared_order(base);
    const ScriptParts& leader = they_moved ? theirs : ours;
    const ScriptParts& follower = they_moved ? ours : theirs;
    std::list<std::string> order;
    std::map<std::string_view, std::list<std::string>::iterator> places;
    for (const std::string& name : leader.order) {
        places[name] = order.insert(order.end(), name);
    }
    auto place = order.begin();
    for (const std::string& name : follower.order) {
        if (leader.texts.contains(name)) {
            place = std::next(places.at(name));
        } else {
            place = std::find_if(place, order.end(),
                                 [&](const std::string& each) { return follower.texts.contains(each); });
            order.insert(place, name);
        }
    }
    order.emplace_back();

    const std::string_view line_end = line_end_of(versions.ours.text);
    for (const std::string& name : order) {
        auto text = merge_lines(base.text(name), ours.text(name), theirs.text(name));
        if (!text) {
            merged.clashes.push_back((name.empty() ? "the comment at the end" : name.substr(0, name.find('\n'))) +
                                     " was changed on both sides");
            text = mark_clash(ours.text(name), theirs.text(name), line_end);
        }
        merged.text.append(merged.text.empty() || merged.text.ends_with('\n') || text->empty() ? "" : line_end)
            .append(*text);
    }
    return merged;
}

} // namespace rpgdb::exchange
