// Stands in for TR-DOS, as strictly as the ROM: whatever would crash or hang a real machine is a Crash here.
#pragma once

#include "export_zx/emulator/spectrum.hpp"
#include "export_zx/trdos.hpp"

namespace rpgdb::zx {

struct PowerCut : std::exception {};

class Drive {
public:
    /// Attaches itself to the Spectrum. `image` is a .trd or an .scl.
    Drive(Spectrum& spectrum, ByteSpan image);
    Drive(const Drive&) = delete;
    Drive& operator=(const Drive&) = delete;

    /// Does what the BASIC program `boot` says, as far as its call of machine code.
    void boot();

    [[nodiscard]] const std::vector<DiskFile>& files() const { return files_; }
    [[nodiscard]] const Bytes& sectors() const { return sectors_; }
    /// Calls that have moved sectors.
    [[nodiscard]] int transfers() const { return transfers_; }

    /// While the disk is out, each call fails as the ROM's would.
    void set_ejected(bool is_ejected) { is_ejected_ = is_ejected; }
    /// And so does each write while it is protected.
    void set_protected(bool is_protected) { is_protected_ = is_protected; }
    /// Changes the disk.
    void insert(ByteSpan image) { sectors_ = read_sectors(image); }
    /// After so many more sectors have been written, the machine stops with a PowerCut.
    void cut_power_after(std::size_t sectors) { sectors_before_cut_ = sectors; }

private:
    void check_call() const;
    void call_basic_rom(int target);
    void transfer();
    void charge_time(std::size_t first_sector, std::size_t count);
    [[nodiscard]] const DiskFile& file(std::string_view name, char type) const;

    Spectrum& spectrum_;
    Bytes sectors_;
    std::vector<DiskFile> files_;
    Bytes system_variables_;
    bool is_ejected_ = false;
    bool is_protected_ = false;
    std::size_t sectors_before_cut_ = SIZE_MAX;
    int transfers_ = 0;
    int cylinder_ = 0;
    TStates last_used_ = 0;
};

} // namespace rpgdb::zx
