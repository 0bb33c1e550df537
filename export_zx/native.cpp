#include "export_zx/native.hpp"

#include <utility>

namespace rpgdb::zx {

using image::Op;

namespace {

/// The Z80's instructions. One of two bytes has its first byte high.
namespace z80 {
enum Code : std::uint16_t {
    nop = 0x00,
    ld_bc_nn = 0x01,
    ld_de_nn = 0x11,
    rla = 0x17,
    add_hl_de = 0x19,
    rra = 0x1F,
    ld_hl_nn = 0x21,
    ld_at_nn_hl = 0x22,
    inc_hl = 0x23,
    ld_h_n = 0x26,
    jr_z = 0x28,
    add_hl_hl = 0x29,
    ld_hl_at_nn = 0x2A,
    ld_at_nn_a = 0x32,
    ld_a_at_nn = 0x3A,
    ld_h_at_hl = 0x66,
    ld_l_at_hl = 0x6E,
    ld_l_a = 0x6F,
    ld_at_hl_d = 0x72,
    ld_at_hl_e = 0x73,
    ld_a_d = 0x7A,
    ld_a_h = 0x7C,
    ld_a_l = 0x7D,
    ld_a_at_hl = 0x7E,
    sub_e = 0x93,
    sbc_a_d = 0x9A,
    xor_d = 0xAA,
    xor_h = 0xAC,
    or_e = 0xB3,
    or_l = 0xB5,
    or_a = 0xB7,
    jp_nz = 0xC2,
    jp = 0xC3,
    jp_z = 0xCA,
    call = 0xCD,
    pop_de = 0xD1,
    jp_nc = 0xD2,
    jp_c = 0xDA,
    pop_hl = 0xE1,
    ex_at_sp_hl = 0xE3,
    push_hl = 0xE5,
    ex_de_hl = 0xEB,
    cp_n = 0xFE,
    sbc_hl_de = 0xED52,
    ld_at_nn_de = 0xED53,
    ld_de_at_nn = 0xED5B,
};
} // namespace z80

bool is_constant(Op op) {
    return op == Op::push_byte || op == Op::push_word;
}

bool is_test(Op op) {
    return op == Op::jump_if || op == Op::jump_unless;
}

bool is_equality(Op op) {
    return op == Op::jump_equal || op == Op::jump_unequal;
}

bool takes_two(Op op) {
    return op == Op::add || op == Op::subtract || is_equality(op) || op == Op::jump_less || op == Op::jump_not_less;
}

class NativeWriter {
public:
    NativeWriter(Bytes& page, const Symbols& symbols) : page_(page), symbols_(symbols) {}

    /// Gives how many instructions it has taken.
    std::size_t write(std::span<const image::Decoded> code) {
        const auto op = [&](std::size_t ahead) { return ahead < code.size() ? code[ahead].op : Op::leave; };
        const int first = code[0].operands[0];
        if (op(0) == Op::load_byte && op(1) == Op::push_byte && is_equality(op(2))) {
            put(z80::ld_a_at_nn, first);
            put({z80::cp_n});
            append(page_, code[1].operands[0]);
            jump_for(code[2]);
            return 3;
        }
        if (op(0) == Op::load_byte && is_test(op(1))) {
            put(z80::ld_a_at_nn, first);
            put({z80::or_a});
            jump_for(code[1]);
            return 2;
        }
        if ((is_constant(op(0)) || op(0) == Op::load_word) &&
            (takes_two(op(1)) || is_test(op(1)) || op(1) == Op::store_word)) {
            put(is_constant(op(0)) ? z80::ld_de_nn : z80::ld_de_at_nn, first);
            if (is_test(op(1))) {
                put({z80::ld_a_d, z80::or_e});
                jump_for(code[1]);
            } else if (op(1) == Op::store_word) {
                put(z80::ld_at_nn_de, code[1].operands[0]);
            } else {
                combine(code[1]);
            }
            return 2;
        }
        if (takes_two(op(0))) {
            put({z80::ex_de_hl, z80::pop_hl});
            combine(code[0]);
        } else if (!write_simple(code[0])) {
            interpret(code[0]);
        }
        return 1;
    }

    void go_native() {
        if (!std::exchange(is_native_, true)) {
            page_.push_back(opcode_native);
        }
    }

    void enter_handler(std::string_view name) {
        constexpr int both_sizes = 6;
        go_native();
        put(z80::ld_bc_nn, here() + both_sizes);
        put(z80::jp, symbols_["op_" + std::string(name)]);
        is_native_ = false;
    }

private:
    [[nodiscard]] int here() const { return native_page_address + static_cast<int>(page_.size()); }

    void put(std::initializer_list<z80::Code> codes) {
        go_native();
        for (const z80::Code code : codes) {
            if (code > 0xFF) {
                append(page_, code / 256);
            }
            append(page_, code % 256);
            ends_with_pop_ = code == z80::pop_hl;
        }
    }

    void put(z80::Code code, int word) {
        put({code});
        append(page_, word, 2);
    }

    /// Pushes a value that `code` loads. POP and PUSH cancel out.
    void load(z80::Code code, int word) {
        if (ends_with_pop_) {
            page_.pop_back();
        } else {
            put({z80::push_hl});
        }
        put(code, word);
    }

    void clear_h() {
        put({z80::ld_h_n});
        page_.push_back(0);
    }

    /// From a row in HL to its address.
    void locate(bool is_word, int column) {
        if (is_word) {
            put({z80::add_hl_hl});
        }
        put(z80::ld_de_nn, column);
        put({z80::add_hl_de});
    }

    void get(bool is_word, int column) {
        locate(is_word, column);
        if (is_word) {
            put({z80::ld_a_at_hl, z80::inc_hl, z80::ld_h_at_hl, z80::ld_l_a});
        } else {
            put({z80::ld_l_at_hl});
            clear_h();
        }
    }

    /// The flags have been set. The target's first byte is `native`, which need not run.
    void jump_for(const image::Decoded& jump) {
        const z80::Code code = jump.op == Op::jump_less                                  ? z80::jp_c
                               : jump.op == Op::jump_not_less                            ? z80::jp_nc
                               : jump.op == Op::jump_unless || jump.op == Op::jump_equal ? z80::jp_z
                                                                                         : z80::jp_nz;
        put(code, native_page_address + static_cast<int>(jump_target(jump).value_or(0)) + 1);
    }

    /// x is in HL, and y in DE.
    void combine(const image::Decoded& instruction) {
        if (instruction.op == Op::add) {
            put({z80::add_hl_de});
        } else if (instruction.op == Op::subtract || is_equality(instruction.op)) {
            put({z80::or_a, z80::sbc_hl_de});
        } else {
            put({z80::ld_a_l, z80::sub_e, z80::ld_a_h, z80::sbc_a_d, z80::rra, z80::xor_h, z80::xor_d, z80::rla});
        }
        if (jump_target(instruction)) {
            put({z80::pop_hl});
            jump_for(instruction);
        }
    }

    bool write_simple(const image::Decoded& instruction) {
        const auto [first, second, third] = instruction.operands;
        switch (const Op op = instruction.op) {
        case Op::push_byte:
        case Op::push_word: load(z80::ld_hl_nn, first); break;
        case Op::dup: put({z80::push_hl}); break;
        case Op::drop: put({z80::pop_hl}); break;
        case Op::swap: put({z80::ex_at_sp_hl}); break;
        case Op::load_byte:
            load(z80::ld_hl_at_nn, first);
            clear_h();
            break;
        case Op::load_word: load(z80::ld_hl_at_nn, first); break;
        case Op::store_byte:
            put({z80::ld_a_l});
            put(z80::ld_at_nn_a, first);
            put({z80::pop_hl});
            break;
        case Op::store_word:
            put(z80::ld_at_nn_hl, first);
            put({z80::pop_hl});
            break;
        case Op::get_byte:
        case Op::get_word: get(op == Op::get_word, first); break;
        case Op::field_byte:
        case Op::field_word:
            load(z80::ld_hl_at_nn, first);
            get(op == Op::field_word, second);
            break;
        case Op::set_byte:
            locate(false, first);
            put({z80::pop_de, z80::ld_at_hl_e, z80::pop_hl});
            break;
        case Op::set_word:
            locate(true, first);
            put({z80::pop_de, z80::ld_at_hl_e, z80::inc_hl, z80::ld_at_hl_d, z80::pop_hl});
            break;
        case Op::add_small: locate(false, first); break;
        case Op::call: call(instruction); break;
        case Op::leave: put(z80::jp, symbols_["native_leave"]); break;
        case Op::negate: put(z80::call, symbols_["negate"]); break;
        case Op::jump_if:
        case Op::jump_unless:
            put({z80::ld_a_h, z80::or_l, z80::pop_hl});
            jump_for(instruction);
            break;
        case Op::next_row: // Only SBC changes the zero flag.
            load(z80::ld_hl_at_nn, first);
            put(z80::ld_de_nn, second);
            put({z80::or_a, z80::sbc_hl_de, z80::jr_z});
            page_.push_back(5);
            put({z80::add_hl_de, z80::inc_hl});
            put(z80::ld_at_nn_hl, first);
            put({z80::pop_hl});
            jump_for(instruction);
            break;
        default: return false;
        }
        return true;
    }

    /// Both forms have one size, since a block is measured before its callees have their places.
    void call(const image::Decoded& instruction) {
        go_native();
        if (const int callee = instruction.operands[0]; callee / image::page_size == page_.size() / image::page_size) {
            put({z80::nop, z80::nop, z80::push_hl});
            put(z80::ld_hl_nn, symbols_["page_table"] + callee / 256 / 8 * 8);
            put(z80::call, native_page_address + callee + 1);
            is_native_ = false;
        } else {
            interpret(instruction);
        }
        go_native();
    }

    void interpret(const image::Decoded& instruction) {
        if (is_native_) {
            enter_handler(info(instruction.op).name);
            append_operands(page_, instruction);
        } else {
            append_instruction(page_, instruction);
        }
    }

    Bytes& page_;
    const Symbols& symbols_;
    bool is_native_ = false;
    bool ends_with_pop_ = false;
};

} // namespace

void append_native(Bytes& page, std::span<const image::Decoded> code, const Symbols& symbols) {
    NativeWriter writer(page, symbols);
    writer.go_native();
    while (!code.empty()) {
        code = code.subspan(writer.write(code));
    }
}

void append_native_jump(Bytes& page, std::size_t place) {
    page.insert(page.end(), {opcode_native, z80::jp});
    append(page, native_page_address + place + 1, 2);
}

void append_native_far_jump(Bytes& page, std::size_t far_address, const Symbols& symbols) {
    NativeWriter(page, symbols).enter_handler("jump_far");
    append(page, far_address, 3);
}

} // namespace rpgdb::zx
