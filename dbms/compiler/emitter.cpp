#include "dbms/compiler/emitter.hpp"

namespace rpgdb::compiler {

using image::Op;
using image::Symbol;
using Width = image::ColumnLayout::Width;

namespace {

Op by_width(const Column& column, Op byte, Op word, Op bit = {}) {
    return column.layout.width == Width::bit ? bit : column.stride() == 2 ? word : byte;
}

bool is_natural(const TermPtr& term) {
    return !term->range().null && term->range().low >= 0;
}

/// Whether two terms are the bytes of one word of the state, as party.x and party.y are.
bool lie_side_by_side(const TermPtr& x, const TermPtr& y) {
    const auto is_state_byte = [](const TermPtr& term) {
        return term->kind == Term::Kind::column && term->operands[0]->value() == 1 && term->column->single &&
               term->column->is_state() && term->column->stride() == 1 &&
               term->column->layout.column.find('.') == std::string::npos;
    };
    return is_state_byte(x) && is_state_byte(y) && x->column->layout.table == y->column->layout.table &&
           x->column->order + 1 == y->column->order;
}

} // namespace

void Emitter::push(const TermPtr& term) {
    const std::vector<TermPtr>& operands = term->operands;
    switch (term->kind) {
    case Term::Kind::constant: {
        const int word = term->value().value_or(0);
        code.emit(word >= 0 && word <= 255 ? Op::push_byte : Op::push_word, word);
        break;
    }
    case Term::Kind::column: push_column(*term->column, operands[0]); break;
    case Term::Kind::local:
    case Term::Kind::operation: push_operation(*term); break;
    case Term::Kind::place: push_place(operands[0], operands[1]); break;
    case Term::Kind::tuple:
        for (const TermPtr& word : operands) {
            push(word);
        }
        break;
    case Term::Kind::first:
        push(operands[0]);
        for (std::size_t i = 1; i < operands[0]->ranges.size(); ++i) {
            code.emit(Op::drop);
        }
        break;
    case Term::Kind::choice: {
        const Symbol otherwise = assembler.symbol();
        const Symbol end = assembler.symbol();
        jump(operands[0], false, otherwise);
        push(operands[1]);
        code.emit(Op::jump, end);
        code.place(otherwise);
        push(operands[2]);
        code.place(end);
        break;
    }
    case Term::Kind::bind:
        push(operands[0]);
        pop_into(operands[1]);
        push(operands[2]);
        break;
    case Term::Kind::code: code.lines.insert(code.lines.end(), term->code.lines.begin(), term->code.lines.end()); break;
    }
}

void Emitter::push_column(Column& column, const TermPtr& row) {
    const Symbol base = content.address(column);
    const bool paged = column.layout.place == image::ColumnLayout::Place::paged;
    const bool guarded = row->range().contains(0) && !column.has_null_row();
    const bool direct = !paged && !guarded && column.layout.width != Width::bit;
    if (const auto known = row->value(); known && direct) {
        code.emit(by_width(column, Op::load_byte, Op::load_word), {base, *known * column.stride()});
        return;
    }
    if (direct && row->kind == Term::Kind::local && row->instruction.op == Op::load_word) {
        code.emit(by_width(column, Op::field_byte, Op::field_word), row->instruction.operands[0], base);
        return;
    }
    const Op get = paged ? by_width(column, Op::far_byte, Op::far_word)
                         : by_width(column, Op::get_byte, Op::get_word, Op::get_bit);
    push(row);
    if (!guarded) {
        code.emit(get, base);
        return;
    }
    const Symbol present = assembler.symbol();
    const Symbol end = assembler.symbol();
    code.emit(Op::dup);
    code.emit(Op::jump_if, present);
    code.emit(Op::drop);
    push(constant(column.values[0]));
    code.emit(Op::jump, end);
    code.place(present);
    code.emit(get, base);
    code.place(end);
}

void Emitter::push_operation(const Term& term) {
    const int right = term.operands.size() == 2 ? term.operands[1]->value().value_or(0) : 0;
    if (term.is(Op::add) && right != 0 && right >= -128 && right <= 127) {
        push(term.operands[0]);
        code.emit(Op::add_small, right);
    } else if (term.is(Op::multiply) && right == 2) {
        push(term.operands[0]);
        code.emit(Op::dup);
        code.emit(Op::add);
    } else {
        for (const TermPtr& operand : term.operands) {
            push(operand);
        }
        code.lines.emplace_back(term.instruction);
    }
}

void Emitter::push_place(const TermPtr& x, const TermPtr& y) {
    if (lie_side_by_side(x, y)) {
        content.address(*y->column);
        code.emit(Op::load_word, {content.address(*x->column), 1});
        return;
    }
    // Through memory, which is several times faster on a Z80 than multiplying by 256.
    push(x);
    push(y);
    code.emit(Op::store_byte, {spare.symbol, spare.offset + 1});
    code.emit(Op::store_byte, spare);
    code.emit(Op::load_word, spare);
}

void Emitter::pop_into(const TermPtr& target) {
    if (target->kind == Term::Kind::tuple) {
        for (std::size_t i = target->operands.size(); i-- > 0;) {
            pop_into(target->operands[i]);
        }
    } else if (target->kind == Term::Kind::local) {
        code.emit(Op::store_word, target->instruction.operands[0]);
    } else if (target->kind == Term::Kind::column) {
        Column& column = *target->column;
        const Symbol base = content.address(column);
        if (const auto row = target->operands[0]->value(); row && column.layout.width != Width::bit) {
            code.emit(by_width(column, Op::store_byte, Op::store_word), {base, *row * column.stride()});
        } else {
            push(target->operands[0]);
            code.emit(by_width(column, Op::set_byte, Op::set_word, Op::set_bit), base);
        }
    } else {
        // A target that can hold only one value has folded to it.
        code.emit(Op::drop);
    }
}

void Emitter::jump(const TermPtr& condition, bool truth, Symbol target) {
    const std::vector<TermPtr>& operands = condition->operands;
    if (const auto known = condition->value()) {
        if ((*known != 0) == truth) {
            code.emit(Op::jump, target);
        }
    } else if (condition->is(Op::is_zero) ||
               (condition->is(Op::less) && operands[1]->value() == 1 && is_natural(operands[0]))) {
        jump(operands[0], !truth, target);
    } else if (condition->is(Op::less) && operands[0]->value() == 0 && is_natural(operands[1])) {
        jump(operands[1], truth, target);
    } else if (condition->is(Op::equal) || condition->is(Op::less)) {
        push(operands[0]);
        push(operands[1]);
        const bool is_equal = condition->is(Op::equal);
        code.emit(truth ? (is_equal ? Op::jump_equal : Op::jump_less)
                        : (is_equal ? Op::jump_unequal : Op::jump_not_less),
                  target);
    } else if (condition->kind == Term::Kind::choice) {
        jump_on_choice(*condition, truth, target);
    } else if (condition->kind == Term::Kind::bind) {
        push(operands[0]);
        pop_into(operands[1]);
        jump(operands[2], truth, target);
    } else {
        push(condition);
        code.emit(truth ? Op::jump_if : Op::jump_unless, target);
        if (condition->kind == Term::Kind::code) {
            code.place(assembler.symbol()); // For tighten() to lead to, where the code's result is a constant.
        }
    }
}

// Where an arm is constant, as in AND and OR, tighten() takes out the jumps to jumps that this leaves.
void Emitter::jump_on_choice(const Term& term, bool truth, Symbol target) {
    const Symbol otherwise = assembler.symbol();
    const Symbol end = assembler.symbol();
    jump(term.operands[0], false, otherwise);
    jump(term.operands[1], truth, target);
    code.emit(Op::jump, end);
    code.place(otherwise);
    jump(term.operands[2], truth, target);
    code.place(end);
}

} // namespace rpgdb::compiler
