#include "export_zx/native.hpp"

#include "export_zx/native_stack.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace rpgdb::zx {

using image::Op;

namespace {

class NativeWriter {
public:
    NativeWriter(Bytes& pages, const Symbols& symbols, const std::function<Target(Op, std::size_t)>& target)
        : pages_(pages), symbols_(symbols), target_(target), stack_(pages) {}

    void write(std::span<const image::Decoded> code) {
        for (std::size_t at = 0; at < code.size(); ++at) {
            const image::Decoded* next = at + 1 < code.size() ? &code[at + 1] : nullptr;
            if (code[at].op == Op::dup && next != nullptr && next->op == Op::store_word) {
                go_native();
                store_word(code[++at].operands[0], true);
            } else if (next != nullptr && next->op == Op::multiply && code[at].op == Op::push_byte &&
                       std::has_single_bit(static_cast<unsigned>(code[at].operands[0]))) {
                go_native();
                shift_left(code[at++].operands[0]);
            } else {
                write(code[at]);
            }
        }
        go_native();
        stack_.spill();
    }

private:
    using Place = Value::Place;

    void write(const image::Decoded& instruction) {
        const std::size_t size = pages_.size();
        const bool was_interpreting = is_interpreting_;
        go_native();
        if (write_move(instruction) || write_arithmetic(instruction) || write_control(instruction) ||
            write_service(instruction.op)) {
            return;
        }
        if (was_interpreting) {
            pages_.resize(size);
            static_cast<void>(stack_.take());
            append_instruction(pages_, instruction);
        } else {
            constexpr int both_sizes = 6;
            const Value top = stack_.take();
            stack_.spill(top.holds_hl());
            stack_.load_hl(top);
            stack_.put(z80::ld_bc_nn, native_address + static_cast<int>(pages_.size()) + both_sizes);
            stack_.put(z80::jp, symbols_["op_" + std::string(info(instruction.op).name)]);
            append_operands(pages_, instruction);
        }
        is_interpreting_ = true;
    }

    /// The interpreter has the top of the stack in HL.
    void go_native() {
        if (std::exchange(is_interpreting_, false)) {
            pages_.push_back(opcode_native);
            stack_.push({Place::hl});
        }
    }

    bool write_move(const image::Decoded& instruction) {
        const auto [first, second, third] = instruction.operands;
        switch (const Op op = instruction.op) {
        case Op::push_byte:
        case Op::push_word: stack_.push({Place::constant, first, first >= 0 && first <= 255}); break;
        case Op::load_byte:
        case Op::load_word: stack_.push({Place::memory, first, op == Op::load_byte}); break;
        case Op::dup: duplicate(); break;
        case Op::drop:
            if (stack_.take().place == Place::stack) {
                stack_.put({z80::pop_hl});
            }
            break;
        case Op::store_byte: {
            const Value value = stack_.take();
            stack_.spill_before_store(first, 1, value.holds_hl());
            stack_.load_a(value);
            stack_.put(z80::ld_at_nn_a, first);
            break;
        }
        case Op::store_word: store_word(first, false); break;
        case Op::get_byte:
        case Op::get_word: get(stack_.take(), first, op == Op::get_byte); break;
        case Op::field_byte:
        case Op::field_word: get({Place::memory, first}, second, op == Op::field_byte); break;
        case Op::set_byte:
        case Op::set_word: set(first, op == Op::set_byte); break;
        default: return false;
        }
        return true;
    }

    void duplicate() {
        Value value = stack_.take();
        if (!value.waits()) {
            stack_.spill(true);
            stack_.load_hl(value);
            stack_.put({z80::push_hl});
            value.place = Place::hl;
        } else {
            stack_.push(value);
        }
        stack_.push(value);
    }

    void store_word(int address, bool keeps_value) {
        const Value value = stack_.take();
        stack_.spill_before_store(address, 2, value.holds_hl());
        if (value.place == Place::bc && !keeps_value) {
            stack_.put(z80::ld_at_nn_bc, address);
            return;
        }
        if (stack_.is_hl_busy() && !keeps_value) {
            stack_.load_de(value);
            stack_.put(z80::ld_at_nn_de, address);
            return;
        }
        stack_.load_hl(value);
        stack_.store_hl(address);
        if (keeps_value) {
            stack_.push({Place::hl, 0, value.is_byte});
        }
    }

    /// Points HL at a row's place in a column.
    void locate(Value row, int column, bool is_byte) {
        stack_.load_hl(row);
        if (!is_byte) {
            stack_.put({z80::add_hl_hl});
        }
        stack_.put(z80::ld_de_nn, column);
        stack_.put({z80::add_hl_de});
    }

    void get(Value row, int column, bool is_byte) {
        locate(row, column, is_byte);
        stack_.push({Place::at_hl, 0, is_byte});
    }

    void set(int column, bool is_byte) {
        const Value row = stack_.take();
        Value value = stack_.take();
        if (value.holds_hl()) {
            stack_.push(std::exchange(value, {}));
        }
        stack_.spill(row.holds_hl());
        locate(row, column, is_byte);
        if (is_byte && value.waits()) {
            stack_.load_a(value);
            stack_.put({z80::ld_at_hl_a});
            return;
        }
        stack_.load_de(value);
        stack_.put({z80::ld_at_hl_e});
        if (!is_byte) {
            stack_.put({z80::inc_hl, z80::ld_at_hl_d});
        }
    }

    bool write_arithmetic(const image::Decoded& instruction) {
        switch (const Op op = instruction.op) {
        case Op::add_small: add_constant(instruction.operands[0]); break;
        case Op::negate:
            stack_.load_hl(stack_.take());
            stack_.put(z80::call, symbols_["negate"]);
            break;
        case Op::add:
            take_both(true);
            stack_.put({z80::add_hl_de});
            break;
        case Op::subtract:
            take_both(false);
            stack_.put({z80::or_a, z80::sbc_hl_de});
            break;
        case Op::minimum:
        case Op::maximum:
            take_both(true);
            compare_signed();
            stack_.put(op == Op::minimum ? z80::jr_c : z80::jr_nc, 1, 1);
            stack_.put({z80::ex_de_hl});
            break;
        default: return false;
        }
        stack_.push({Place::hl});
        return true;
    }

    void take_both(bool interchangeable) {
        const Value y = stack_.take();
        const Value x = stack_.take();
        stack_.load_both(x, y, interchangeable);
    }

    /// Carry if HL < DE.
    void compare_signed() {
        stack_.put({z80::ld_a_l, z80::sub_e, z80::ld_a_h, z80::sbc_a_d, z80::rra, z80::xor_h, z80::xor_d, z80::rla});
    }

    void add_constant(int number) {
        stack_.load_hl(stack_.take());
        if (std::abs(number) > 3) {
            stack_.put(z80::ld_de_nn, number);
            stack_.put({z80::add_hl_de});
            return;
        }
        for (int step = 0; step < std::abs(number); ++step) {
            stack_.put({number < 0 ? z80::dec_hl : z80::inc_hl});
        }
    }

    void shift_left(int factor) {
        stack_.load_hl(stack_.take());
        for (; factor > 1; factor /= 2) {
            stack_.put({z80::add_hl_hl});
        }
        stack_.push({Place::hl});
    }

    /// A view runs these for each of its cells, so the runtime has routines that take their values in registers.
    bool write_service(Op op) {
        switch (op) {
        case Op::cell_offset: cell_offset(); break;
        case Op::cell_terrain: call_with_cell("cell_read"); break;
        case Op::next_in_cell:
            store_word(symbols_["scan_after"], false);
            call_with_cell("cell_next_encounter");
            break;
        case Op::draw_picture: {
            store_word(symbols_["picture_y"], false);
            store_word(symbols_["picture_x"], false);
            const Value picture = stack_.take();
            stack_.spill(picture.holds_hl());
            stack_.load_hl(picture);
            stack_.put(z80::call, symbols_["picture_show"]);
            break;
        }
        default: return false;
        }
        return true;
    }

    void call_with_cell(std::string_view routine) {
        stack_.load_cell();
        stack_.put(z80::call, symbols_[routine]);
        stack_.push({Place::hl});
    }

    void cell_offset() {
        const Value dy = stack_.take();
        const Value dx = stack_.take();
        if (!stack_.has_only_waiting()) {
            stack_.spill(dx.holds_hl() || dy.holds_hl());
        }
        stack_.load_a(dy);
        stack_.put({z80::ld_b_a});
        if (dx.place != Place::bc) {
            stack_.load_a(dx);
            stack_.put({z80::ld_c_a});
        }
        stack_.load_cell();
        stack_.put(z80::call, symbols_["cell_move"]);
        stack_.put({z80::push_de});
        stack_.push({Place::hl});
    }

    bool write_control(const image::Decoded& instruction) {
        switch (const Op op = instruction.op) {
        case Op::jump_if:
        case Op::jump_unless:
            test_for_zero();
            jump(op == Op::jump_if ? z80::jp_nz : z80::jp_z, instruction);
            break;
        case Op::jump_equal:
        case Op::jump_unequal:
            compare(true);
            jump(op == Op::jump_equal ? z80::jp_z : z80::jp_nz, instruction);
            break;
        case Op::jump_less:
        case Op::jump_not_less:
            compare(false);
            jump(op == Op::jump_less ? z80::jp_c : z80::jp_nc, instruction);
            break;
        case Op::next_row: next_row(instruction); break;
        case Op::check_range: return check_byte(instruction);
        case Op::call: call(target_(op, instruction.operands[0])); break;
        case Op::leave:
            stack_.spill();
            stack_.put(z80::jp, symbols_["native_leave"]);
            break;
        default: return false;
        }
        return true;
    }

    void jump(z80::Code code, const image::Decoded& instruction) {
        const Target target = target_(instruction.op, jump_target(instruction).value_or(0));
        stack_.put(code, native_address + static_cast<int>(target.far_address));
    }

    void test_for_zero() {
        const Value value = stack_.take();
        stack_.spill(value.holds_hl());
        if (value.is_byte) {
            stack_.load_a(value);
            stack_.put({z80::or_a});
        } else if (value.place == Place::at_hl) {
            stack_.put({z80::ld_a_at_hl, z80::inc_hl, z80::or_at_hl});
        } else {
            stack_.load_hl(value);
            stack_.put({z80::ld_a_h, z80::or_l});
        }
    }

    /// Z if x = y, or else carry if x < y.
    void compare(bool is_for_equality) {
        const Value y = stack_.take();
        const Value x = stack_.take();
        stack_.spill(x.holds_hl() || y.holds_hl());
        if (x.is_byte && y.is_byte) {
            stack_.load_a(x);
            if (y.place == Place::constant) {
                stack_.put(z80::cp_n, y.number, 1);
                return;
            }
            if (y.place == Place::memory) {
                stack_.put(z80::ld_hl_nn, y.number);
            }
            stack_.put({y.place == Place::hl ? z80::cp_l : y.place == Place::bc ? z80::cp_c : z80::cp_at_hl});
            return;
        }
        stack_.load_both(x, y, is_for_equality);
        if (is_for_equality) {
            stack_.put({z80::or_a, z80::sbc_hl_de});
        } else {
            compare_signed();
        }
    }

    /// The low byte mostly settles it. The counter is put back after the last turn.
    void next_row(const image::Decoded& instruction) {
        const int counter = instruction.operands[0];
        const int end = instruction.operands[1] + 1;
        stack_.spill();
        stack_.put(z80::ld_hl_at_nn, counter);
        stack_.put({z80::inc_hl});
        stack_.put(z80::ld_at_nn_hl, counter);
        for (const auto& [half, byte] : {std::pair{z80::ld_a_l, end}, {z80::ld_a_h, end >> 8}}) {
            stack_.put({half});
            stack_.put(z80::cp_n, byte, 1);
            jump(z80::jp_nz, instruction);
        }
        stack_.put({z80::dec_hl});
        stack_.put(z80::ld_at_nn_hl, counter);
    }

    /// Only for a range within 0..254.
    bool check_byte(const image::Decoded& instruction) {
        const auto [low, high, text] = instruction.operands;
        if (low < 0 || high > 254 || low > high) {
            return false;
        }
        stack_.load_hl(stack_.take());
        stack_.put({z80::ld_a_h, z80::or_a});
        stack_.put(z80::jr_nz, 7, 1);
        stack_.put({z80::ld_a_l});
        stack_.put(z80::sub_n, low, 1);
        stack_.put(z80::cp_n, high - low + 1, 1);
        stack_.put(z80::jr_c, 5, 1);
        stack_.put(z80::call, symbols_["native_fault"]);
        append(pages_, text, 2);
        stack_.push({Place::hl, 0, true});
        return true;
    }

    void call(Target callee) {
        stack_.spill();
        if (callee.is_native) {
            stack_.put(z80::ld_h_n, symbols_["native_caller"], 1);
            stack_.put(z80::call, native_address + static_cast<int>(callee.far_address) + 1);
        } else {
            stack_.put(z80::call, symbols_["native_call"]);
            append(pages_, callee.far_address, 3);
        }
    }

    Bytes& pages_;
    const Symbols& symbols_;
    const std::function<Target(Op, std::size_t)>& target_;
    NativeStack stack_;
    bool is_interpreting_ = false;
};

} // namespace

bool can_be_native(const Block& block) {
    return std::ranges::none_of(block.code, [](const image::Decoded& instruction) {
        constexpr std::array waiting{Op::draw_frame, Op::await_command, Op::offer, Op::menu_wait, Op::ask_number};
        return std::ranges::count(waiting, instruction.op) != 0;
    });
}

void append_native_entry(Bytes& pages) {
    pages.insert(pages.end(), {opcode_native, z80::push_hl});
}

void append_native(Bytes& pages, std::span<const image::Decoded> code, const Symbols& symbols,
                   const std::function<Target(Op, std::size_t)>& target) {
    NativeWriter(pages, symbols, target).write(code);
}

void append_native_jump(Bytes& pages, Target target, const Symbols& symbols) {
    if (target.is_native) {
        NativeStack(pages).put(z80::jp, native_address + static_cast<int>(target.far_address));
    } else {
        NativeStack(pages).put(z80::call, symbols["native_exit"]);
        append(pages, target.far_address, 3);
    }
}

} // namespace rpgdb::zx
