#include "export_zx/native_stack.hpp"

#include <algorithm>

namespace rpgdb::zx {

void NativeStack::put(std::initializer_list<z80::Code> codes) {
    for (const z80::Code code : codes) {
        if (code > 0xFF) {
            append(code_, code / 256);
        }
        append(code_, code % 256);
    }
}

void NativeStack::put(z80::Code code, int operand, int size) {
    put({code});
    append(code_, operand, size);
}

Value NativeStack::take() {
    if (values_.empty()) {
        return {};
    }
    const Value top = values_.back();
    values_.pop_back();
    return top;
}

bool NativeStack::is_hl_busy() const {
    return std::ranges::any_of(values_, &Value::holds_hl);
}

bool NativeStack::has_only_waiting() const {
    return std::ranges::all_of(values_, &Value::waits);
}

void NativeStack::spill(bool keeps_hl) {
    spill_first(values_.size(), keeps_hl);
}

void NativeStack::spill_first(std::size_t count, bool keeps_hl) {
    for (; count > 0; --count) {
        const Value value = values_.front();
        values_.erase(values_.begin());
        if (value.place == Value::Place::bc) {
            put({z80::push_bc});
        } else if (keeps_hl || is_hl_busy() || value.place == Value::Place::at_hl) {
            load_de(value);
            put({z80::push_de});
        } else {
            load_hl(value);
            put({z80::push_hl});
        }
    }
}

void NativeStack::spill_before_store(int address, int size, bool keeps_hl) {
    if (std::ranges::any_of(values_, [&](const Value& value) {
            const bool overlaps = value.number < address + size && address < value.number + (value.is_byte ? 1 : 2);
            return value.place == Value::Place::at_hl || (value.place == Value::Place::memory && overlaps);
        })) {
        spill(keeps_hl);
    }
}

void NativeStack::free_hl() {
    const auto holder = std::ranges::find_if(values_, &Value::holds_hl);
    if (holder == values_.end()) {
        return;
    }
    if (std::ranges::count(values_, Value::Place::bc, &Value::place) != 0 ||
        (holder == values_.begin() && !holder->is_byte && holder->place == Value::Place::hl)) {
        spill_first(holder - values_.begin() + 1, false);
        return;
    }
    if (holder->place == Value::Place::hl) {
        put({z80::ld_b_h, z80::ld_c_l});
    } else if (holder->is_byte) {
        put({z80::ld_c_at_hl});
        put(z80::ld_b_n, 0, 1);
    } else {
        put({z80::ld_c_at_hl, z80::inc_hl, z80::ld_b_at_hl});
    }
    holder->place = Value::Place::bc;
}

void NativeStack::load_hl(Value value) {
    free_hl();
    switch (value.place) {
    case Value::Place::stack: put({z80::pop_hl}); return;
    case Value::Place::constant: put(z80::ld_hl_nn, value.number); return;
    case Value::Place::hl: return;
    case Value::Place::bc: put({z80::ld_h_b, z80::ld_l_c}); return;
    case Value::Place::memory:
        if (last_store_ != std::pair{value.number, code_.size()}) {
            put(z80::ld_hl_at_nn, value.number);
        }
        break;
    case Value::Place::at_hl:
        if (value.is_byte) {
            put({z80::ld_l_at_hl});
        } else {
            put({z80::ld_a_at_hl, z80::inc_hl, z80::ld_h_at_hl, z80::ld_l_a});
        }
    }
    if (value.is_byte) {
        put(z80::ld_h_n, 0, 1);
    }
}

void NativeStack::load_de(Value value) {
    switch (value.place) {
    case Value::Place::stack: put({z80::pop_de}); return;
    case Value::Place::constant: put(z80::ld_de_nn, value.number); return;
    case Value::Place::hl: put({z80::ex_de_hl}); return;
    case Value::Place::bc: put({z80::ld_d_b, z80::ld_e_c}); return;
    case Value::Place::memory: put(z80::ld_de_at_nn, value.number); break;
    case Value::Place::at_hl:
        put({z80::ld_e_at_hl});
        if (!value.is_byte) {
            put({z80::inc_hl, z80::ld_d_at_hl});
        }
    }
    if (value.is_byte) {
        put(z80::ld_d_n, 0, 1);
    }
}

void NativeStack::load_a(Value value) {
    switch (value.place) {
    case Value::Place::stack: put({z80::pop_hl, z80::ld_a_l}); break;
    case Value::Place::constant: put(z80::ld_a_n, value.number, 1); break;
    case Value::Place::memory: put(z80::ld_a_at_nn, value.number); break;
    case Value::Place::hl: put({z80::ld_a_l}); break;
    case Value::Place::bc: put({z80::ld_a_c}); break;
    case Value::Place::at_hl: put({z80::ld_a_at_hl}); break;
    }
}

void NativeStack::load_both(Value x, Value y, bool interchangeable) {
    if (y.waits()) {
        load_hl(x);
        load_de(y);
    } else if (interchangeable) {
        load_hl(y);
        load_de(x);
    } else {
        load_de(y);
        load_hl(x);
    }
}

void NativeStack::load_cell() {
    const Value place = take();
    const Value zone = take();
    spill(place.holds_hl() || zone.holds_hl());
    if (zone.holds_hl()) {
        load_de(zone);
        load_hl(place);
    } else {
        load_hl(place);
        load_de(zone);
    }
}

void NativeStack::store_hl(int address) {
    put(z80::ld_at_nn_hl, address);
    last_store_ = {address, code_.size()};
}

} // namespace rpgdb::zx
