// The budget line. The game is built in another process, so no key ever waits for it.
#pragma once

#include "shell/screens/desk.hpp"

#include <sys/types.h>

namespace rpgdb::screens {

class Gauge {
public:
    explicit Gauge(Desk& desk) : desk_(desk) {}
    ~Gauge() { stop(); }
    Gauge(const Gauge&) = delete;
    Gauge& operator=(const Gauge&) = delete;

    /// Starts a measure if the world has changed since the last, or takes one that is ready.
    void tend();
    /// A measure reads the world, and would keep a change waiting.
    void stop();
    [[nodiscard]] bool is_current() const { return edition_ == desk_.edition(); }
    [[nodiscard]] Line line(int width) const;

private:
    Desk& desk_;
    pid_t child_ = 0;
    int pipe_ = -1;
    std::uint64_t started_for_ = 0;
    std::uint64_t edition_ = 0;
    /// The free bytes, or "!" and why there is no game.
    std::string reading_;
};

} // namespace rpgdb::screens
