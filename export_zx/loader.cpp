#include "export_zx/loader.hpp"

#include <fmt/core.h>

namespace rpgdb::zx {

DiskFile loader_for(const DiskFile& program, int entry) {
    // VAL "n" spares a number its five hidden bytes.
    const auto number = [](std::size_t value) { return fmt::format("{}\"{}\"", token::val, value); };
    const auto call = [&](int address) { return std::string{token::randomize, token::usr} + number(address); };
    const std::array lines{
        token::clear + number(program.start - 1),
        fmt::format("{}:{}:{}\"{}\"{}", call(trdos_command_entry), token::rem, token::load, program.name, token::code),
        call(entry)};

    constexpr int line_step = 10;
    Bytes basic;
    int line_number = 0;
    for (const std::string& line : lines) {
        append(basic, 0);
        append(basic, line_number += line_step);
        append(basic, line.size() + 1, 2);
        append(basic, bytes_of(line + '\r'));
    }
    return basic_file("boot", basic, line_step);
}

} // namespace rpgdb::zx
