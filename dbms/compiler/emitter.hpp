#pragma once

#include "dbms/compiler/term.hpp"

namespace rpgdb::compiler {

/// Appends the bytecode of terms to `code`.
struct Emitter {
    image::Code& code;
    image::Assembler& assembler;
    Content& content;
    /// A word of scratch that is only ever used within one run of instructions.
    image::Operand spare;

    void push(const TermPtr& term);
    /// Takes a value off the stack into a local, a column's row, or a tuple of those.
    void pop_into(const TermPtr& target);
    /// Jumps if the condition's truth is `truth`.
    void jump(const TermPtr& condition, bool truth, image::Symbol target);

private:
    void push_column(Column& column, const TermPtr& row);
    void push_operation(const Term& term);
    void push_place(const TermPtr& x, const TermPtr& y);
    void jump_on_choice(const Term& term, bool truth, image::Symbol target);
};

/// Threads jumps, and drops what no path reaches.
void tighten(image::Code& code);

} // namespace rpgdb::compiler
