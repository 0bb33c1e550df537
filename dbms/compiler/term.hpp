// Expressions over machine words, with no types and no NULL logic left. Each knows the range of its words, and the
// functions that build them fold whatever those ranges decide.
#pragma once

#include "dbms/compiler/content.hpp"

namespace rpgdb::compiler {

struct Term;
using TermPtr = std::shared_ptr<const Term>;

struct Term {
    enum class Kind : std::uint8_t {
        constant,
        /// A word of a frame, or one of its bytes: `instruction` loads it.
        local,
        /// `column` at the row that is the operand.
        column,
        /// `instruction` on the operands.
        operation,
        /// The place y * 256 + x of the operands x and y.
        place,
        /// The operands, as the words of one value.
        tuple,
        /// The first word of the operand.
        first,
        /// The second operand if the first is not 0, or else the third.
        choice,
        /// Stores the first operand in the locals that are the second, and gives the third.
        bind,
        /// What `code` leaves on the stack.
        code,
    };

    Kind kind = Kind::constant;
    std::vector<Range> ranges;
    std::vector<TermPtr> operands;
    image::Instruction instruction;
    Column* column = nullptr;
    image::Code code;

    /// Terms with the same key have the same value until something in `reads` changes. Empty if that cannot be said.
    std::string key;
    std::vector<Location> reads;
    /// It rolls no dice and cannot fault, so it may be left out.
    bool pure = true;

    [[nodiscard]] const Range& range() const { return ranges.front(); }
    [[nodiscard]] bool is(image::Op op) const { return kind == Kind::operation && instruction.op == op; }
    [[nodiscard]] std::optional<int> value() const { return kind == Kind::constant ? range().single() : std::nullopt; }
    /// Computing it again costs about as much as keeping it.
    [[nodiscard]] bool is_cheap() const;
    /// No action can change its value.
    [[nodiscard]] bool is_steady() const { return !key.empty() && reads.empty(); }
};

[[nodiscard]] TermPtr constant(int word);
[[nodiscard]] TermPtr constants(const Words& words);
/// `changes` says whether anything stores to it while facts about it are kept.
[[nodiscard]] TermPtr local(image::Operand address, const Range& range, Location location, bool changes);
/// The low (0) or the high (1) byte of a local.
[[nodiscard]] TermPtr byte_of(const TermPtr& word, int byte, const Range& range);
[[nodiscard]] TermPtr read(Column& column, const TermPtr& row);
[[nodiscard]] TermPtr operation(const image::Instruction& instruction, std::vector<TermPtr> operands,
                                std::vector<Range> ranges);
[[nodiscard]] TermPtr place_at(const TermPtr& x, const TermPtr& y);
[[nodiscard]] TermPtr tuple(std::vector<TermPtr> words);
[[nodiscard]] TermPtr first_word(const TermPtr& term);
[[nodiscard]] TermPtr choice(const TermPtr& condition, const TermPtr& then, const TermPtr& otherwise);
[[nodiscard]] TermPtr bound(const TermPtr& value, const TermPtr& locals, const TermPtr& body);
[[nodiscard]] TermPtr computed(image::Code code, std::vector<Range> ranges, bool pure);

/// The words of a local, a tuple, or any term of one word.
[[nodiscard]] std::vector<TermPtr> words_of(const TermPtr& term);
/// The same term, with its first word known to lie in `range`.
[[nodiscard]] TermPtr narrowed(const TermPtr& term, const Range& range);

/// add, subtract, multiply, divide, remainder, minimum or maximum. The range is the true one, even past 16 bits.
[[nodiscard]] TermPtr arithmetic(image::Op op, const TermPtr& a, const TermPtr& b);
[[nodiscard]] TermPtr negated(const TermPtr& a);

[[nodiscard]] TermPtr equal(const TermPtr& a, const TermPtr& b);
[[nodiscard]] TermPtr less(const TermPtr& a, const TermPtr& b);
[[nodiscard]] TermPtr is_zero(const TermPtr& a);
/// 1 for a number that is neither 0 nor NULL.
[[nodiscard]] TermPtr is_true(const TermPtr& a);
[[nodiscard]] TermPtr all_of(const TermPtr& a, const TermPtr& b);
[[nodiscard]] TermPtr any_of(const TermPtr& a, const TermPtr& b);

} // namespace rpgdb::compiler
