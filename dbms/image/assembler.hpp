// Turns lists of instructions into the pages of an image.
//
//     Assembler assembler;
//     Code code;
//     const Symbol again = assembler.symbol();
//     code.place(again);
//     code.emit(Op::await_command);
//     code.emit(Op::store_word, 0x6000);
//     code.emit(Op::jump, again);
//     const Symbol main = assembler.add_routine("main", code);
//     assembler.link(image);
//     image.start = image.resume = assembler.far_address(main);
#pragma once

#include "dbms/image/image.hpp"
#include "dbms/image/opcode.hpp"

#include <optional>
#include <variant>

namespace rpgdb::image {

/// An address that need not be known before linking: a label, a routine, a block of data or a place in RAM.
enum class Symbol : int { none = 0 };

/// `symbol` + `offset`. The operand of a jump is its target, not the distance.
struct Operand {
    Symbol symbol = Symbol::none;
    int offset = 0;

    Operand() = default;
    Operand(int value) : offset(value) {}
    Operand(Symbol base, int plus = 0) : symbol(base), offset(plus) {}
    bool operator==(const Operand&) const = default;
};

struct Instruction {
    Op op{};
    std::array<Operand, 3> operands{};
    /// From Assembler::rule(); 0 for that of the instruction before.
    int rule = 0;

    /// Where it may jump to, for those that have a `j` operand.
    [[nodiscard]] Operand* target();
    [[nodiscard]] const Operand* target() const;
    /// How many values it takes from the stack, the arguments of a text included.
    [[nodiscard]] int pops() const;
};

/// False for the instructions that never go on to the next one.
[[nodiscard]] bool falls_through(Op op);
[[nodiscard]] int instruction_size(Op op);

/// The body of one routine.
struct Code {
    /// A symbol here is a label.
    using Line = std::variant<Instruction, Symbol>;
    std::vector<Line> lines;

    void emit(Op op, Operand first = {}, Operand second = {}, Operand third = {}) {
        lines.emplace_back(Instruction{op, {first, second, third}});
    }
    void place(Symbol label) { lines.emplace_back(label); }

    [[nodiscard]] int size() const;
    /// The values on the stack before each line; -1 where no path leads. Throws std::logic_error if two paths
    /// disagree, or if the stack underflows or is not empty on leaving.
    [[nodiscard]] std::vector<int> stack_depths() const;
};

/// Misuse (an operand out of range, an undefined symbol, a routine larger than a page) is a std::logic_error.
class Assembler {
public:
    [[nodiscard]] Symbol symbol();
    void define(Symbol symbol, std::uint32_t value);

    /// A number for Instruction::rule.
    [[nodiscard]] int rule(std::string name);

    /// Either gives `at` its far address when linking, or makes a new symbol for it.
    Symbol add_routine(std::string name, Code code, Symbol at = Symbol::none);
    /// The block starts at an even address and may run across pages.
    Symbol add_data(Bytes bytes, Symbol at = Symbol::none);

    /// Fills Image::pages and Image::routines. Routines come first, each in the first page with room for it.
    void link(Image& image);

    [[nodiscard]] std::uint32_t value(Operand operand) const;
    [[nodiscard]] FarAddress far_address(Symbol symbol) const { return FarAddress{value(symbol)}; }

private:
    struct NamedCode {
        std::string name;
        Code code;
        Symbol start;
    };

    void define_labels(const Code& code, std::uint32_t address);
    void encode(const NamedCode& routine, Bytes& pages) const;

    std::vector<std::optional<std::uint32_t>> values_{0U};
    std::vector<NamedCode> routines_;
    std::vector<std::string> rules_;
    std::vector<std::pair<Symbol, Bytes>> data_;
};

} // namespace rpgdb::image
