#include "export_zx/emulator/spectrum.hpp"

#include "export_zx/keys.hpp"

#include <fmt/core.h>
#include <z80ex/z80ex.h>

#include <utility>

namespace rpgdb::zx {

namespace {

constexpr std::size_t bank_size = 0x4000;
constexpr std::size_t address_count = 0x10000;
constexpr int rom_bank = 8;
constexpr int basic_rom_bit = 0x10;
/// The shadow screen, and the bit that locks the port.
constexpr int unsupported_paging_bits = 0x28;
/// How long the ULA holds the interrupt line.
constexpr TStates interrupt_length = 32;

/// Five keys to each half-row, from port #FEFE on. The shifts are `^` and `$`.
constexpr std::string_view key_matrix = "^zxcvasdfgqwert1234509876poiuy\nlkjh $mnb";

Z80_REG_T z80ex_name(Register name) {
    constexpr std::array names{regAF, regBC, regDE, regHL, regIY, regPC, regSP, regIM, regIFF1};
    return names.at(static_cast<std::size_t>(name));
}

Spectrum& spectrum_at(void* self) {
    return *static_cast<Spectrum*>(self);
}

} // namespace

struct Spectrum::Processor {
    std::unique_ptr<Z80EX_CONTEXT, decltype(&z80ex_destroy)> context;
};

Spectrum::Spectrum(Model model)
    : model_(model), memory_((rom_bank + 1) * bank_size), paging_(basic_rom_bit), profile_(address_count),
      watched_(address_count), listeners_(1) {
    // A program must not count on what RAM holds.
    for (std::size_t i = 0; i < rom_bank * bank_size; ++i) {
        memory_[i] = static_cast<std::uint8_t>(i * 73 + i / 256);
    }
    windows_ = {&memory_[rom_bank * bank_size], &memory_[5 * bank_size], &memory_[2 * bank_size], memory_.data()};
    Z80EX_CONTEXT* const context = z80ex_create(
        [](Z80EX_CONTEXT*, Z80EX_WORD address, int, void* self) { return spectrum_at(self).peek(address); }, this,
        [](Z80EX_CONTEXT*, Z80EX_WORD address, Z80EX_BYTE value, void* self) {
            spectrum_at(self).write(address, value);
        },
        this, [](Z80EX_CONTEXT*, Z80EX_WORD port, void* self) { return spectrum_at(self).read_port(port); }, this,
        [](Z80EX_CONTEXT*, Z80EX_WORD port, Z80EX_BYTE value, void* self) {
            spectrum_at(self).write_port(port, value);
        },
        this,
        // The bus floats during an interrupt, so any vector may come.
        [](Z80EX_CONTEXT*, void* self) { return static_cast<Z80EX_BYTE>(spectrum_at(self).time_ / frame_time); }, this);
    processor_ = std::make_unique<Processor>(Processor{{context, z80ex_destroy}});
}

Spectrum::~Spectrum() = default;

int Spectrum::get(Register name) const {
    return z80ex_get_reg(processor_->context.get(), z80ex_name(name));
}

void Spectrum::set(Register name, int value) {
    z80ex_set_reg(processor_->context.get(), z80ex_name(name), static_cast<Z80EX_WORD>(value));
}

void Spectrum::push(int value) {
    set(Register::sp, get(Register::sp) - 2);
    poke(get(Register::sp), std::array{static_cast<std::uint8_t>(value), static_cast<std::uint8_t>(value >> 8)});
}

int Spectrum::pop() {
    set(Register::sp, get(Register::sp) + 2);
    return peek_word(get(Register::sp) - 2);
}

Bytes Spectrum::peek(int address, std::size_t size) const {
    Bytes bytes(size);
    for (std::uint8_t& value : bytes) {
        value = peek(address++);
    }
    return bytes;
}

void Spectrum::poke(int address, ByteSpan bytes) {
    for (const std::uint8_t value : bytes) {
        write(address++, value);
    }
}

void Spectrum::write(int address, std::uint8_t value) {
    if (address % address_count >= bank_size) {
        *byte(address) = value;
    }
}

void Spectrum::write_port(int port, std::uint8_t value) {
    if (port % 2 == 0) {
        border_ = value % 8;
        clicks_ += std::exchange(speaker_, value & 0x10) != (value & 0x10) ? 1 : 0;
    } else if (port == 0x7FFD && model_ == Model::with_128k) {
        paging_ = value;
        windows_[3] = &memory_[value % 8 * bank_size];
    }
}

std::uint8_t Spectrum::read_port(int port) const {
    if (port % 256 == 0x1F) {
        return kempston_.value_or(static_cast<std::uint8_t>(time_ / frame_time));
    }
    int down = 0;
    for (int row = 0; row < 8 && port % 2 == 0; ++row) {
        down |= (port >> (8 + row) & 1) == 0 ? key_rows_.at(row) : 0;
    }
    return static_cast<std::uint8_t>(~down);
}

void Spectrum::press(char key) {
    if (key >= shifted('0') && key <= shifted('9')) {
        press('^');
        key = static_cast<char>(key - shifted('0') + '0');
    }
    const std::size_t place = key_matrix.find(key);
    key_rows_.at(place / 5) |= static_cast<std::uint8_t>(1U << place % 5);
}

void Spectrum::watch(int address, std::function<void()> listener) {
    std::uint8_t& index = watched_.at(address);
    if (index == 0) {
        index = static_cast<std::uint8_t>(listeners_.size());
        listeners_.push_back(std::move(listener));
    } else {
        listeners_[index] = [earlier = std::move(listeners_[index]), later = std::move(listener)] {
            earlier();
            later();
        };
    }
}

void Spectrum::watch_all(int first, int end, std::function<void()> listener) {
    watch(first, std::move(listener));
    std::fill_n(&watched_.at(first), end - first, watched_[first]);
}

bool Spectrum::is_halted() const {
    return z80ex_doing_halt(processor_->context.get()) != 0;
}

void Spectrum::run_frame() {
    Z80EX_CONTEXT* const cpu = processor_->context.get();
    const TStates start = time_ - time_ % frame_time;
    while (time_ < start + frame_time) {
        // In mode 1 the ROM would answer, and change nothing that a program here looks at.
        if (time_ < start + interrupt_length && z80ex_get_reg(cpu, regIM) == 2) {
            time_ += z80ex_int(cpu);
        }
        if (time_ >= start + interrupt_length && z80ex_doing_halt(cpu) != 0) {
            time_ = start + frame_time;
            break;
        }
        const int pc = z80ex_get_reg(cpu, regPC);
        if (watched_[pc] != 0) {
            listeners_[watched_[pc]]();
            if (pc != z80ex_get_reg(cpu, regPC)) {
                continue;
            }
        }
        if (pc < static_cast<int>(bank_size)) {
            throw Crash(fmt::format("the program has jumped to #{:04X}, in the ROM", pc));
        }
        TStates spent = 0;
        do {
            spent += z80ex_step(cpu);
        } while (z80ex_last_op_type(cpu) != 0);
        time_ += spent;
        busy_time_ += spent;
        profile_[pc] += spent;
    }
    if ((paging_ & unsupported_paging_bits) != 0) {
        throw Crash("the program has locked the paging port, or chosen the shadow screen");
    }
}

} // namespace rpgdb::zx
