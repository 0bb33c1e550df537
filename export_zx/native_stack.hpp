// The stack of values while Z80 code is written for a block.
//
// Between blocks every value is on the Z80's stack. Within one, a value is loaded only when something needs it, and
// then straight into the register that suits.
#pragma once

#include "export_zx/bytes.hpp"
#include "export_zx/z80.hpp"

namespace rpgdb::zx {

struct Value {
    enum class Place : std::uint8_t {
        stack,
        /// These two have a `number`.
        constant,
        memory,
        hl,
        /// In memory, where HL points.
        at_hl,
        /// Where one waits that has had to give up HL.
        bc,
    };

    Place place = Place::stack;
    int number = 0;
    /// It is within 0..255; in memory, it is one byte.
    bool is_byte = false;

    [[nodiscard]] bool holds_hl() const { return place == Place::hl || place == Place::at_hl; }
    [[nodiscard]] bool waits() const { return place == Place::constant || place == Place::memory; }
};

class NativeStack {
public:
    explicit NativeStack(Bytes& code) : code_(code) {}

    void put(std::initializer_list<z80::Code> codes);
    void put(z80::Code code, int operand, int size = 2);

    void push(Value value) { values_.push_back(value); }
    /// Values that are taken from the Z80's stack must be loaded in the order of their taking.
    [[nodiscard]] Value take();

    /// Moves what has not been taken to the Z80's stack. It keeps HL only if a value that has been taken holds it.
    void spill(bool keeps_hl = false);
    /// The same, if a store to these bytes could change a value that has not been loaded.
    void spill_before_store(int address, int size, bool keeps_hl);
    [[nodiscard]] bool is_hl_busy() const;
    [[nodiscard]] bool has_only_waiting() const;

    /// These load a value that has been taken. The first moves aside the one that holds HL, and with it may change DE.
    void load_hl(Value value);
    void load_de(Value value);
    void load_a(Value value);
    /// Takes y into DE, and x into HL; if they are `interchangeable`, whichever way is shorter.
    void load_both(Value x, Value y, bool interchangeable);
    /// Spills all but a cell, whose zone goes to DE and whose place to HL.
    void load_cell();
    /// Stores HL, and remembers that for a load that follows at once.
    void store_hl(int address);

private:
    void free_hl();
    void spill_first(std::size_t count, bool keeps_hl);

    Bytes& code_;
    /// The top of the stack, above those that are on the Z80's. One at most holds HL, and one below it BC.
    std::vector<Value> values_;
    /// The address, and the size of the code after that store.
    std::pair<int, std::size_t> last_store_{-1, 0};
};

} // namespace rpgdb::zx
