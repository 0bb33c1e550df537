// `rpgdb shell` on a pseudo-terminal of 132 x 40, a frame at a time.
#pragma once

#include "tests/bench/bench.hpp"

#include <fmt/core.h>

#include <chrono>

#include <poll.h>
#include <pty.h>
#include <unistd.h>

namespace rpgdb::bench {

class ShellOnPty {
public:
    ShellOnPty(const std::string& world, const std::string& state_folder) {
        const std::string rpgdb = program("rpgdb");
        const winsize size{.ws_row = 40, .ws_col = 132};
        child_ = forkpty(&terminal_, nullptr, nullptr, &size);
        if (child_ == 0) {
            setenv("TERM", "xterm-256color", 1);
            setenv("XDG_STATE_HOME", state_folder.c_str(), 1);
            setenv("XDG_CACHE_HOME", (state_folder + "/cache").c_str(), 1);
            execl(rpgdb.c_str(), "rpgdb", "shell", world.c_str(), nullptr);
            _exit(1);
        }
        await_frame();
    }
    ~ShellOnPty() {
        close(terminal_);
        waitpid(child_, nullptr, 0);
    }
    ShellOnPty(const ShellOnPty&) = delete;
    ShellOnPty& operator=(const ShellOnPty&) = delete;

    /// The seconds until the first frame that has the sign, but for those that show progress.
    double press(std::string_view key, std::string_view sign = {}) {
        for (pollfd output{terminal_, POLLIN}; poll(&output, 1, 2) > 0;) { // Frames that no key asked for.
            await_frame();
        }
        const auto began = std::chrono::steady_clock::now();
        if (write(terminal_, key.data(), key.size()) != std::ssize(key)) {
            throw std::runtime_error("the shell takes no keys");
        }
        while (await_frame().find("orking") != std::string::npos || last_.find(sign) == std::string::npos) {
        }
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    }

    /// Types, and then waits until the screen shows a text.
    void prepare(std::string_view keys, std::string_view sign) {
        press(keys);
        for (int tries = 0; press("\f"), last_.find(sign) == std::string::npos; usleep(100000)) {
            if (++tries > 600) {
                throw std::runtime_error(fmt::format("the shell never showed {}", sign));
            }
        }
    }

    /// The most memory that it has had so far.
    [[nodiscard]] long peak_kilobytes() const {
        return std::stol(run(fmt::format("sed -n 's/^VmHWM://p' /proc/{}/status", child_)));
    }

    void await(std::string_view sign) {
        while (last_.find(sign) == std::string::npos) {
            await_frame();
        }
    }

private:
    const std::string& await_frame() {
        std::array<char, 65536> block{};
        for (last_.clear(); !last_.ends_with("\033[?2026l");) {
            const ssize_t count = read(terminal_, block.data(), block.size());
            if (count <= 0) {
                throw std::runtime_error("the shell has ended");
            }
            last_.append(block.data(), count);
        }
        return last_;
    }

    int terminal_ = -1;
    pid_t child_ = 0;
    std::string last_;
};

} // namespace rpgdb::bench
