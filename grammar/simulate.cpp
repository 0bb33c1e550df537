#include "grammar/simulate.hpp"

#include "grammar/ast_simulate.hpp"
#include "grammar/combinators.hpp"
#include "grammar/productions.hpp"

namespace rpgdb::grammar {
namespace {

/// The values of a variable, unless they are given by a SELECT.
bool listed_values(Cursor& at, ast::SelectArm& out) {
    ast::TableRef table{.span = at.span()};
    std::vector<ast::ExprPtr> values;
    if (match(at, after("("_t, expression, values) >> *after(","_t, expression, values) >> ")"_t >> !".."_t)) {
        for (const ast::ExprPtr& value : values) {
            out.values.push_back({value});
        }
        return true;
    }
    if (match(at, read(arithmetic, values) >> after(".."_t, arithmetic, values))) {
        table = {.name = {"series", table.span}, .is_call = true, .arguments = {values.end() - 2, values.end()}};
        out.items.emplace_back();
    } else if (match(at, read(name, table.name) >> -after("WHERE"_t, expression, out.where))) {
        out.items.push_back({.span = table.span});
    } else {
        return false;
    }
    out.from.push_back(std::move(table));
    return true;
}

bool simulated_variable(Cursor& at, ast::Simulate::Variable& out) {
    ast::Select listed;
    if (!match(at, read(name, out.name) >> "IN"_t >>
                       (("("_t >> read(select, out.values) >> ")"_t) | read(listed_values, listed.arms)))) {
        return false;
    }
    if (!listed.arms.empty()) {
        listed.span = listed.arms.front().span;
        out.values = std::make_shared<const ast::Select>(std::move(listed));
    }
    return true;
}

bool played_script(Cursor& at, ast::Simulate::Play& out) {
    return match(at, read(expression, out.script));
}

bool measure(Cursor& at, ast::SelectItem& out) {
    return match(at, read(expression, out.expr) >> -after("AS"_t, any_word, out.alias));
}

bool preference(Cursor& at, ast::Simulate::Preference& out) {
    return match(at, read(any_word, out.option) >> -after("WHEN"_t, expression, out.when));
}

bool simulated_stage(Cursor& at, std::vector<ast::Simulate::Stage>& out) {
    std::optional<ast::Block> block;
    std::optional<ast::Simulate::Play> play;
    std::vector<ast::SelectItem> measures;
    if (!match(at, read(body, block) | after("PLAY"_t, played_script, play) |
                       ("MEASURE"_t >> (read(measure, measures) % ","_t)))) {
        return false;
    }
    if (block) {
        out.emplace_back(std::move(*block));
    } else if (play) {
        out.emplace_back(std::move(*play));
    }
    out.insert(out.end(), measures.begin(), measures.end());
    return true;
}

} // namespace

bool simulate(Cursor& at, ast::SelectArm& out) {
    const std::uint32_t begin = at->begin;
    ast::Simulate syntax;
    syntax.stands_alone = at.reading().nesting == 1;
    const auto stage = Step([&](Cursor& here) { return simulated_stage(here, syntax.stages); });
    const auto policy = "CHOOSING"_t >> (read(preference, syntax.policy) % ","_t);
    if (!match(at, after("SIMULATE"_t, arithmetic, syntax.runs) >> ("RUNS"_t | "RUN"_t) >>
                       -after("SEED"_t, arithmetic, syntax.seed) >>
                       -("FROM"_t >> "PLAY"_t >> set(syntax.resumes, true)) >>
                       -("FOR"_t >> (read(simulated_variable, syntax.variables) % ","_t)) >> +(stage | policy))) {
        return false;
    }
    syntax.span = at.since(begin);
    out.items.push_back({.span = syntax.span});
    out.from.push_back({.is_call = true, .span = syntax.span});
    out.from.back().select = std::make_shared<const ast::Simulate>(std::move(syntax));
    return true;
}

} // namespace rpgdb::grammar
