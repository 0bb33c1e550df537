#include "dbms/analysis/coverage.hpp"

#include "dbms/analysis/outline.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/some_of.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::analysis {
namespace {

/// U+FDD0, which Unicode keeps out of all text.
constexpr std::string_view mark_sign = "\xEF\xB7\x90";

bool rolls_dice(const binder::ExprPtr& expr) {
    bool rolls = false;
    each_part(expr, [&](const binder::Expr& part) {
        rolls =
            rolls || (part.as<binder::Call>() != nullptr && part.as<binder::Call>()->function == binder::Builtin::roll);
    });
    return rolls;
}

} // namespace

Coverage::Coverage(const catalog::Catalog& catalog, binder::Program program) : program_(std::move(program)) {
    const std::set<const binder::Block*> drawing = reached_from(program_, {"draw"});
    std::set<const binder::Block*> own;
    for (const Body& body : all_bodies(catalog, program_)) {
        if (body.is_own && !drawing.contains(body.block)) {
            own.insert(body.block);
        }
    }
    for (auto& [name, procedure] : program_.procedures) {
        if (own.contains(&procedure.body)) {
            mark_block(procedure.body, {"procedure " + name, "was never called", procedure.span});
        }
    }
    for (auto& [name, event] : program_.events) {
        std::vector<binder::Rule> rules;
        for (binder::Rule& rule : event.rules) {
            if (own.contains(&rule.body)) {
                Mark mark{"rule " + rule.name, "never fired", rule.span};
                rules.push_back({.name = rule.name + ", its terms", .body = probe(rule.condition, mark.terms)});
                mark_block(rule.body, std::move(mark));
            }
            rules.push_back(std::move(rule));
        }
        event.rules = name == "draw" ? std::vector<binder::Rule>{} : std::move(rules);
    }
}

bool Coverage::is_mark(std::string_view text) {
    return text.starts_with(mark_sign);
}

binder::Action Coverage::say(Mark mark) {
    marks_.push_back(std::move(mark));
    return {binder::Say{{{fmt::format("{}{}", mark_sign, marks_.size() - 1)}}}, marks_.back().span};
}

binder::Block Coverage::probe(const binder::ExprPtr& condition, std::vector<std::size_t>& terms) {
    binder::Block outermost;
    binder::Block* innermost = &outermost;
    for (const binder::ExprPtr& term : binder::conjuncts(condition)) {
        if (rolls_dice(term)) {
            break;
        }
        terms.push_back(marks_.size());
        innermost->push_back({binder::If{{{term, {say({.owner = term_never_holds(*term)})}}}}, term->span});
        innermost = &std::get<binder::If>(innermost->back().node).branches.front().body;
    }
    return outermost;
}

void Coverage::mark_block(binder::Block& block, Mark mark) {
    const std::string owner = mark.owner;
    const std::size_t self = marks_.size();
    binder::Block marked{say(std::move(mark))};
    const auto mark_guarded = [&](binder::Block& body, std::string what, const Span& span,
                                  const binder::ExprPtr& guard) {
        Mark inner{owner, std::move(what), span, self};
        for (binder::Action& test : probe(guard, inner.terms)) {
            marked.push_back(std::move(test));
        }
        mark_block(body, std::move(inner));
    };
    for (binder::Action& action : block) {
        if (auto* choice = std::get_if<binder::If>(&action.node)) {
            for (binder::Branch& branch : choice->branches) {
                const bool is_first = &branch == &choice->branches.front();
                mark_guarded(branch.body, "never took this branch", branch.condition->span,
                             is_first ? branch.condition : nullptr);
            }
            if (!choice->otherwise.empty()) {
                mark_guarded(choice->otherwise, "never took this ELSE", choice->otherwise.front().span, nullptr);
            }
        } else if (auto* menu = std::get_if<binder::Choose>(&action.node)) {
            for (binder::Option& option : menu->options) {
                mark_guarded(option.body, fmt::format("never had its option {} chosen", option.name), option.label.span,
                             option.rows.source ? nullptr : option.rows.where);
            }
        } else {
            std::visit(
                [&](auto& node) {
                    if constexpr (requires { node.body; }) {
                        mark_guarded(node.body, "never went round this loop", action.span, nullptr);
                    }
                },
                action.node);
        }
        marked.push_back(std::move(action));
    }
    block = std::move(marked);
}

void Coverage::report(const image::Image& image, const std::vector<char>& was_said, std::string_view modules,
                      Findings& findings) const {
    std::vector<char> was_passed(marks_.size());
    std::map<std::string, std::vector<std::string>> untold;
    for (std::size_t i = 0; i < image.texts.size(); ++i) {
        const auto& [content, origin, source] = image.texts[i];
        const std::size_t open = origin.find('[');
        const std::size_t close = origin.rfind("].");
        if (is_mark(content)) {
            was_passed.at(std::stoul(content.substr(mark_sign.size()))) = was_said[i + 1];
        } else if (was_said[i + 1] == 0 && open != std::string::npos && close != std::string::npos &&
                   !origin.ends_with(".name") && !origin.starts_with("messages[") && !origin.starts_with("verbs[") &&
                   modules.find(text::quote(content)) == std::string_view::npos) {
            untold[origin.substr(0, open) + origin.substr(close + 1)].push_back(
                origin.substr(open + 1, close - open - 1));
        }
    }
    for (std::size_t i = 0; i < marks_.size(); ++i) {
        const Mark& mark = marks_[i];
        if (mark.what.empty() || was_passed[i] != 0 || (mark.outer && was_passed[*mark.outer] == 0)) {
            continue;
        }
        std::string problem = mark.owner + " " + mark.what;
        const auto term =
            std::find_if(mark.terms.begin(), mark.terms.end(), [&](std::size_t at) { return was_passed[at] == 0; });
        if (term != mark.terms.end()) {
            problem += fmt::format(": {}{}", marks_[*term].owner,
                                   term == mark.terms.begin() ? "" : " when the terms before it are");
        }
        findings.push_back({Severity::note, "never_played", position_of(mark.span), problem});
    }
    for (const auto& [column, keys] : untold) {
        findings.push_back({Severity::note, "never_told", column, "never told for " + some_of(keys)});
    }
}

} // namespace rpgdb::analysis
