// A Spectrum with a disk drive and no ROM: memory, keyboard, interrupts and a Pentagon's uncontended timing.
// The one way into the ROM's space is TR-DOS's, for which Drive stands in. Any other is a Crash.
#pragma once

#include "export_zx/runtime.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>

namespace rpgdb::zx {

using TStates = std::uint64_t;
inline constexpr TStates frame_time = 71680;
inline constexpr TStates one_second = 3'500'000;

/// The program has done what a real machine would not survive.
struct Crash : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class Register : std::uint8_t { af, bc, de, hl, iy, pc, sp, interrupt_mode, interrupts_on };

class Spectrum {
public:
    explicit Spectrum(Model model = Model::with_128k);
    ~Spectrum();
    Spectrum(const Spectrum&) = delete;
    Spectrum& operator=(const Spectrum&) = delete;

    [[nodiscard]] int get(Register name) const;
    void set(Register name, int value);
    void push(int value);
    int pop();

    [[nodiscard]] std::uint8_t peek(int address) const { return *byte(address); }
    [[nodiscard]] int peek_word(int address) const { return peek(address) | peek(address + 1) << 8; }
    [[nodiscard]] Bytes peek(int address, std::size_t size) const;
    void poke(int address, ByteSpan bytes);

    /// What was last written to port #7FFD.
    [[nodiscard]] int paging() const { return paging_; }
    [[nodiscard]] int border() const { return border_; }
    [[nodiscard]] Bytes screen() const { return peek(0x4000, image::screen_size); }

    /// The key is named as in keys.hpp.
    void press(char key);
    void release_keys() { key_rows_ = {}; }
    /// Bits 0-4 are right, left, down, up and fire. Until this is called there is no interface, and its port floats.
    void set_kempston(std::uint8_t bits) { kempston_ = bits; }
    /// How often the speaker has moved.
    [[nodiscard]] int clicks() const { return clicks_; }

    /// Calls `listener` whenever the instruction at `address` is about to run.
    void watch(int address, std::function<void()> listener);
    /// The same for each address from `first` to before `end`, which no one else watches.
    void watch_all(int first, int end, std::function<void()> listener);

    [[nodiscard]] TStates time() const { return time_; }
    /// Without HALT and the drive.
    [[nodiscard]] TStates busy_time() const { return busy_time_; }
    void spend(TStates time) { time_ += time; }
    /// The time spent on the instruction at each address, but for that in HALT.
    [[nodiscard]] const std::vector<TStates>& profile() const { return profile_; }

    /// Runs to the moment before the next interrupt.
    void run_frame();
    [[nodiscard]] bool is_halted() const;

private:
    struct Processor;

    [[nodiscard]] std::uint8_t* byte(int address) const { return windows_[address >> 14 & 3] + (address & 0x3FFF); }
    void write(int address, std::uint8_t value);
    void write_port(int port, std::uint8_t value);
    [[nodiscard]] std::uint8_t read_port(int port) const;

    Model model_;
    /// Eight banks, then a blank ROM.
    Bytes memory_;
    std::array<std::uint8_t*, 4> windows_{};
    int paging_ = 0;
    int border_ = 7;
    int speaker_ = 0;
    int clicks_ = 0;
    std::optional<std::uint8_t> kempston_;
    std::array<std::uint8_t, 8> key_rows_{};

    std::unique_ptr<Processor> processor_;
    TStates time_ = 0;
    TStates busy_time_ = 0;
    std::vector<TStates> profile_;
    /// For each address, an index of listeners_; 0 for none.
    Bytes watched_;
    std::vector<std::function<void()>> listeners_;
};

} // namespace rpgdb::zx
