#include "export_zx/emulator/drive.hpp"

#include "export_zx/loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace rpgdb::zx {

namespace {

constexpr int trdos_entry = 0x3D13;
/// Any address in the ROM would do: it is where the test for BREAK returns to.
constexpr int trdos_after_break_test = 0x3D20;
constexpr int trdos_hook = 0x5CC2;
constexpr std::uint8_t ret_opcode = 0xC9;
constexpr int basic_break_key = 0x1F54;
constexpr int basic_clear_screen = 0x0D6B;
constexpr int basic_err_nr = 0x5C3A;
constexpr int first_system_variable = 0x5C00;
constexpr int basic_program = 0x5D3B;
constexpr int read_function = 5;
constexpr int write_function = 6;

void require(bool holds, std::string_view complaint) {
    if (!holds) {
        throw Crash(std::string(complaint));
    }
}

/// Reads the one form of each statement that a loader is known to work with.
struct BasicLine {
    std::string_view rest;

    bool take(std::initializer_list<char> tokens) {
        const bool is_there = rest.starts_with(std::string_view(tokens.begin(), tokens.size()));
        rest.remove_prefix(is_there ? tokens.size() : 0);
        return is_there;
    }

    void expect(std::initializer_list<char> tokens) { require(take(tokens), "the disk's loader is not rpgdb's"); }

    std::string_view string() {
        expect({'"'});
        const std::string_view content = rest.substr(0, rest.find('"'));
        rest.remove_prefix(content.size());
        expect({'"'});
        return content;
    }

    int number() {
        expect({token::val});
        const std::string_view digits = string();
        int value = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), value);
        return value;
    }
};

} // namespace

Drive::Drive(Spectrum& spectrum, ByteSpan image)
    : spectrum_(spectrum), sectors_(read_sectors(image)), files_(read_files(sectors_)) {
    spectrum.poke(trdos_hook, std::array{ret_opcode});
    system_variables_ = spectrum.peek(first_system_variable, basic_program - first_system_variable);

    spectrum.watch(trdos_entry, [this] {
        check_call();
        spectrum_.push(trdos_after_break_test);
        const bool fails = is_ejected_ || (is_protected_ && spectrum_.get(Register::bc) % 256 == write_function);
        call_basic_rom(fails ? basic_clear_screen : basic_break_key);
    });
    spectrum.watch(trdos_after_break_test, [this] {
        require(spectrum_.get(Register::af) % 2 == 1, "TR-DOS was told that BREAK is down, and would hang");
        transfer();
    });
}

const DiskFile& Drive::file(std::string_view name, char type) const {
    const auto found = std::ranges::find_if(files_, [&](const auto& it) { return it.name == name && it.type == type; });
    require(found != files_.end(), fmt::format("the disk has no file '{}' of type {}", name, type));
    require(found->length <= found->body.size(), fmt::format("the file '{}' is longer than its sectors", name));
    return *found;
}

void Drive::boot() {
    const DiskFile& loader = file("boot", 'B');
    require(chars_of(loader.body).substr(loader.length).starts_with("\x80\xAA"), "the loader does not start itself");
    std::size_t ram_top = 0xFFFF;
    for (ByteSpan program = ByteSpan(loader.body).first(loader.length); program.size() > 4;) {
        BasicLine line{chars_of(program).substr(4, word_at(program, 2))};
        program = program.subspan(4 + line.rest.size());
        if (line.take({token::clear})) {
            ram_top = line.number();
        } else {
            line.expect({token::randomize, token::usr});
            if (const int address = line.number(); address != trdos_command_entry) {
                spectrum_.set(Register::sp, static_cast<int>(ram_top) - 24);
                spectrum_.set(Register::iy, basic_err_nr);
                spectrum_.set(Register::interrupt_mode, 1);
                spectrum_.set(Register::pc, address);
                return;
            }
            line.expect({':', token::rem, ':', token::load});
            const DiskFile& code = file(line.string(), 'C');
            line.expect({token::code});
            require(code.start > ram_top, "the loader would load code over BASIC's stack");
            spectrum_.poke(static_cast<int>(code.start), ByteSpan(code.body).first(code.length));
        }
        line.expect({'\r'});
    }
    throw Crash("the loader ends without starting a program");
}

void Drive::check_call() const {
    require(spectrum_.get(Register::interrupt_mode) == 1, "TR-DOS was called in an interrupt mode other than 1");
    require(spectrum_.get(Register::iy) == basic_err_nr, "TR-DOS was called with IY other than #5C3A");
    require(spectrum_.peek(basic_err_nr) == 0xFF, "TR-DOS was called with an error in ERR_NR");
    require((spectrum_.paging() & 0x10) != 0, "TR-DOS was called with the 128K editor's ROM paged in");
    require(spectrum_.get(Register::de) % 256 < static_cast<int>(sectors_per_track),
            "TR-DOS was given a sector past 15");
    for (int address = first_system_variable; address < basic_program; ++address) {
        const bool may_change = address == basic_err_nr || (address >= trdos_hook && address < trdos_hook + 3);
        if (!may_change && spectrum_.peek(address) != system_variables_[address - first_system_variable]) {
            throw Crash(fmt::format("the system variable at #{:04X} has been overwritten", address));
        }
    }
}

void Drive::call_basic_rom(int target) {
    spectrum_.push(target);
    spectrum_.set(Register::pc, trdos_hook);
}

void Drive::transfer() {
    const int function = spectrum_.get(Register::bc) % 256;
    const std::size_t count = spectrum_.get(Register::bc) / 256;
    const std::size_t first = spectrum_.get(Register::de) / 256 * sectors_per_track + spectrum_.get(Register::de) % 256;
    require(function == read_function || function == write_function, "TR-DOS was asked for neither a read nor a write");
    require((first + count) * sector_size <= sectors_.size(), "TR-DOS was asked for sectors past the disk's end");

    const auto place = std::span(sectors_).subspan(first * sector_size, count * sector_size);
    if (function == read_function) {
        spectrum_.poke(spectrum_.get(Register::hl), place);
    } else {
        const std::size_t written = std::min(count, sectors_before_cut_);
        std::ranges::copy(spectrum_.peek(spectrum_.get(Register::hl), written * sector_size), place.begin());
        sectors_before_cut_ -= written;
        if (written < count) {
            throw PowerCut();
        }
    }
    charge_time(first, count);
    ++transfers_;

    constexpr int stack_used = 32;
    spectrum_.poke(spectrum_.get(Register::sp) - stack_used, Bytes(stack_used, 0xA5));
    for (const Register spoilt : {Register::af, Register::bc, Register::de, Register::hl}) {
        spectrum_.set(spoilt, 0xA5A5 + transfers_);
    }
    spectrum_.set(Register::interrupts_on, 1);
    spectrum_.set(Register::pc, spectrum_.pop());
}

/// Fitted to the drive that Fuse emulates.
void Drive::charge_time(std::size_t first_sector, std::size_t count) {
    constexpr TStates millisecond = one_second / 1000;
    constexpr std::size_t cylinder_sectors = 2 * sectors_per_track;
    const bool motor_has_stopped = spectrum_.time() - last_used_ > 3 * one_second;
    const int distance = std::abs(static_cast<int>(first_sector / cylinder_sectors) - cylinder_);
    spectrum_.spend(millisecond *
                    (150 + 23 * count + 8 * static_cast<TStates>(distance) + (motor_has_stopped ? 1700 : 0)));
    cylinder_ = static_cast<int>((first_sector + count) / cylinder_sectors);
    last_used_ = spectrum_.time();
}

} // namespace rpgdb::zx
