#include "dbms/compiler/term.hpp"

#include <algorithm>

namespace rpgdb::compiler {

using image::Op;

namespace {

/// Nobody guards by a longer expression, and keys must not grow with the square of a term's depth.
constexpr std::size_t longest_key = 400;

TermPtr folded(Term term) {
    if (const auto only = term.range().single(); only && term.pure && term.ranges.size() == 1) {
        return constant(*only);
    }
    return std::make_shared<const Term>(std::move(term));
}

/// Gives the term what follows from its operands. `name` tells it from others of the same operands.
TermPtr composed(Term term, const std::string& name) {
    bool comparable = !name.empty();
    std::string key = name + "(";
    for (const TermPtr& operand : term.operands) {
        comparable = comparable && !operand->key.empty();
        key += operand->key + ",";
        term.pure = term.pure && operand->pure;
    }
    if (comparable && term.pure && key.size() < longest_key) {
        term.key = key + ")";
        for (const TermPtr& operand : term.operands) {
            term.reads.insert(term.reads.end(), operand->reads.begin(), operand->reads.end());
        }
    }
    return folded(std::move(term));
}

Range corners(Op op, const Range& a, const Range& b) {
    Range range;
    for (const int x : {a.low, a.high}) {
        for (const int y : {b.low, b.high, -1, 1}) {
            if (b.contains(y)) {
                const int corner = op == Op::multiply ? x * y : x / y;
                range = either(range, {corner, corner});
            }
        }
    }
    return {range.low, range.high};
}

Range arithmetic_range(Op op, const Range& a, const Range& b) {
    switch (op) {
    case Op::add: return {a.low + b.low, a.high + b.high};
    case Op::subtract: return {a.low - b.high, a.high - b.low};
    case Op::minimum: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::maximum: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::remainder: {
        if (a.single() && b.single()) {
            return Range::only(a.low % b.low);
        }
        const int most = std::max(-b.low, b.high) - 1;
        return {std::clamp(a.low, -most, 0), std::clamp(a.high, 0, most)};
    }
    default: return corners(op, a, b);
    }
}

TermPtr test(Op op, std::vector<TermPtr> operands, bool can_fail, bool can_hold) {
    return operation({op}, std::move(operands), {{can_fail ? 0 : 1, can_hold || !can_fail ? 1 : 0}});
}

bool is_flag(const TermPtr& term) {
    return !term->range().null && term->range().within(0, 1);
}

/// Whether a test of a choice is better made in each arm, where one of them decides it.
bool has_settled_arm(const TermPtr& term) {
    return term->kind == Term::Kind::choice &&
           (term->operands[1]->range().single() || term->operands[2]->range().single());
}

} // namespace

bool Term::is_cheap() const {
    const bool is_lookup =
        kind == Kind::column && (operands[0]->kind != Kind::column || operands[0]->operands[0]->kind != Kind::column);
    return (kind == Kind::constant || kind == Kind::local || kind == Kind::tuple || kind == Kind::place || is_lookup) &&
           std::ranges::all_of(operands, &Term::is_cheap);
}

TermPtr constant(int word) {
    return std::make_shared<const Term>(Term{.ranges = {Range::only(word)}, .key = std::to_string(word)});
}

TermPtr constants(const Words& words) {
    std::vector<TermPtr> terms;
    for (const int word : words) {
        terms.push_back(constant(word));
    }
    return tuple(std::move(terms));
}

TermPtr local(image::Operand address, const Range& range, Location location, bool changes) {
    return std::make_shared<const Term>(Term{.kind = Term::Kind::local,
                                             .ranges = {range},
                                             .instruction = {Op::load_word, {address}},
                                             .key = "v" + std::to_string(static_cast<int>(location)),
                                             .reads = changes ? std::vector{location} : std::vector<Location>{}});
}

TermPtr byte_of(const TermPtr& word, int byte, const Range& range) {
    Term term = *word;
    term.ranges = {range};
    term.instruction.op = Op::load_byte;
    term.instruction.operands[0].offset += byte;
    term.key += byte == 0 ? "x" : "y";
    return folded(std::move(term));
}

TermPtr read(Column& column, const TermPtr& row) {
    if (const auto known = row->value(); known && (*known == 0 || (column.known && *known <= column.layout.rows))) {
        return constant(column.values[*known]);
    }
    Term term{.kind = Term::Kind::column, .ranges = {column.range}, .operands = {row}, .column = &column};
    if (row->range().contains(0)) {
        term.ranges[0] = either(column.range, Range::only(column.values[0]));
    }
    if (column.is_state()) {
        term.reads = {column.location};
    }
    return composed(std::move(term), "c" + std::to_string(static_cast<int>(column.location)));
}

TermPtr operation(const image::Instruction& instruction, std::vector<TermPtr> operands, std::vector<Range> ranges) {
    const Op op = instruction.op;
    Term term{Term::Kind::operation, std::move(ranges), std::move(operands), instruction};
    term.pure = op != Op::roll && op != Op::check_range && op != Op::ask_number;
    if (op == Op::cell_bits || op == Op::cell_terrain || op == Op::toward) {
        term.reads = {Location::map};
    }
    return composed(std::move(term), std::string(info(op).operands.empty() ? info(op).name : ""));
}

TermPtr place_at(const TermPtr& x, const TermPtr& y) {
    const Range range{y->range().low * 256 + x->range().low, y->range().high * 256 + x->range().high};
    return composed({Term::Kind::place, {range}, {x, y}}, "place");
}

TermPtr tuple(std::vector<TermPtr> words) {
    if (words.size() == 1) {
        return words[0];
    }
    Term term{Term::Kind::tuple};
    for (const TermPtr& word : words) {
        term.ranges.push_back(word->range());
    }
    term.operands = std::move(words);
    return composed(std::move(term), "tuple");
}

TermPtr first_word(const TermPtr& term) {
    if (term->ranges.size() == 1) {
        return term;
    }
    const std::vector<TermPtr>& operands = term->operands;
    if (term->kind == Term::Kind::tuple && term->pure) {
        return operands[0];
    }
    if (has_settled_arm(term)) {
        return choice(operands[0], first_word(operands[1]), first_word(operands[2]));
    }
    // It keeps the key, since a fact about a value is a fact about its first word.
    return folded({.kind = Term::Kind::first,
                   .ranges = {term->range()},
                   .operands = {term},
                   .key = term->key,
                   .reads = term->reads,
                   .pure = term->pure});
}

TermPtr choice(const TermPtr& condition, const TermPtr& then, const TermPtr& otherwise) {
    if (const auto known = condition->value()) {
        return *known != 0 ? then : otherwise;
    }
    if (then->value() == 1 && otherwise->value() == 0 && is_flag(condition)) {
        return condition;
    }
    Term term{Term::Kind::choice, then->ranges, {condition, then, otherwise}};
    for (std::size_t i = 0; i < term.ranges.size(); ++i) {
        term.ranges[i] = either(term.ranges[i], otherwise->ranges.at(i));
    }
    return composed(std::move(term), "if");
}

TermPtr bound(const TermPtr& value, const TermPtr& locals, const TermPtr& body) {
    return composed({Term::Kind::bind, body->ranges, {value, locals, body}}, "");
}

TermPtr computed(image::Code code, std::vector<Range> ranges, bool pure) {
    return folded({.kind = Term::Kind::code, .ranges = std::move(ranges), .code = std::move(code), .pure = pure});
}

std::vector<TermPtr> words_of(const TermPtr& term) {
    return term->kind == Term::Kind::tuple ? term->operands : std::vector{term};
}

TermPtr narrowed(const TermPtr& term, const Range& range) {
    const Range common = both(term->range(), range);
    if (common == term->range() || common.empty()) {
        return term;
    }
    Term copy = *term;
    copy.ranges[0] = common;
    if (copy.kind == Term::Kind::tuple) {
        copy.operands[0] = narrowed(copy.operands[0], range);
    }
    return folded(std::move(copy));
}

TermPtr arithmetic(Op op, const TermPtr& a, const TermPtr& b) {
    const Range& x = a->range();
    const Range& y = b->range();
    const bool commutes = op == Op::add || op == Op::multiply || op == Op::minimum || op == Op::maximum;
    if (commutes && a->value() && !b->value()) {
        return arithmetic(op, b, a);
    }
    if (op == Op::subtract && b->value()) {
        return arithmetic(Op::add, a, constant(-y.low));
    }
    const bool leaves_a = (op == Op::add && y.single() == 0) ||
                          ((op == Op::multiply || op == Op::divide) && y.single() == 1) ||
                          (op == Op::minimum && x.high <= y.low) || (op == Op::maximum && x.low >= y.high);
    return leaves_a && b->pure ? a : operation({op}, {a, b}, {arithmetic_range(op, x, y)});
}

TermPtr negated(const TermPtr& a) {
    return operation({Op::negate}, {a}, {{-a->range().high, -a->range().low, false, a->range().skips_zero}});
}

TermPtr equal(const TermPtr& a, const TermPtr& b) {
    if (a->value() && !b->value()) {
        return equal(b, a);
    }
    if (b->value() == 0) {
        return is_zero(a);
    }
    if (b->value() == 1 && is_flag(a)) {
        return a;
    }
    if (b->value() && has_settled_arm(a)) {
        return choice(a->operands[0], equal(a->operands[1], b), equal(a->operands[2], b));
    }
    const bool always = a->range().single() && a->range().single() == b->range().single();
    return test(Op::equal, {a, b}, !always, !both(a->range(), b->range()).empty());
}

TermPtr less(const TermPtr& a, const TermPtr& b) {
    const Range& x = a->range();
    const Range& y = b->range();
    const bool unsure = x.null || y.null;
    return test(Op::less, {a, b}, unsure || x.high >= y.low, unsure || x.low < y.high);
}

TermPtr is_zero(const TermPtr& a) {
    if (a->is(Op::is_zero) && is_flag(a->operands[0])) {
        return a->operands[0];
    }
    if (!is_flag(a) && has_settled_arm(a) && a->range().contains(0)) {
        return choice(a->operands[0], is_zero(a->operands[1]), is_zero(a->operands[2]));
    }
    return test(Op::is_zero, {a}, a->range().single() != 0, a->range().contains(0));
}

TermPtr is_true(const TermPtr& a) {
    const std::vector<TermPtr>& operands = a->operands;
    if (!a->range().null) {
        return is_flag(a) ? a : is_zero(is_zero(a));
    }
    if (a->kind == Term::Kind::choice) {
        return choice(operands[0], is_true(operands[1]), is_true(operands[2]));
    }
    if (a->kind == Term::Kind::bind) {
        return bound(operands[0], operands[1], is_true(operands[2]));
    }
    if (a->range().within(0, 1)) {
        return equal(a, constant(1));
    }
    // Of all words, only 0 and NULL double to 0.
    const Range any{-max_number, max_number, true};
    return is_zero(is_zero(operation({Op::multiply}, {a, constant(2)}, {any})));
}

TermPtr all_of(const TermPtr& a, const TermPtr& b) {
    return choice(a, b, constant(0));
}

TermPtr any_of(const TermPtr& a, const TermPtr& b) {
    return choice(a, constant(1), b);
}

} // namespace rpgdb::compiler
