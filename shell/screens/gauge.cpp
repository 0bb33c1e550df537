#include "shell/screens/gauge.hpp"

#include "dbms/session/game.hpp"
#include "export_zx/game.hpp"

#include <fmt/core.h>

#include <csignal>
#include <filesystem>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace rpgdb::screens {
namespace {

constexpr std::size_t longest_reading = 400;

std::string kilobytes(std::size_t bytes) {
    return bytes == 0 ? "0" : fmt::format("{:.{}f}K", static_cast<double>(bytes) / 1024, bytes < 10240 ? 1 : 0);
}

std::string measure(Desk& desk) {
    try {
        // A folder's world is in memory, so this process has a copy. A connection to a file cannot cross a fork.
        std::optional<session::Session> opened;
        session::Session& own = std::filesystem::is_directory(desk.path) ? desk.session() : opened.emplace(desk.path);
        image::Image image;
        own.transact(query::Access::read, [&] { image = session::build_image(own.world()); });
        const zx::Budget budget = zx::build_game(image).budget;
        const auto free = [](const zx::Space& space) {
            return kilobytes(space.capacity - std::min(space.used(), space.capacity));
        };
        return fmt::format("Free: RAM {} · banks {} · disk {}", free(budget.ram), free(budget.banks),
                           free(budget.disk));
    } catch (const Error& error) {
        return "!" + error.message();
    } catch (const std::exception& error) {
        return std::string("!") + error.what();
    }
}

} // namespace

void Gauge::stop() {
    if (child_ > 0) {
        kill(child_, SIGKILL);
        waitpid(child_, nullptr, 0);
        close(pipe_);
    }
    child_ = 0;
}

void Gauge::tend() {
    if (child_ > 0 && started_for_ == desk_.edition()) {
        std::string reading(longest_reading, '\0');
        if (const ssize_t size = read(pipe_, reading.data(), reading.size()); size >= 0) {
            reading_ = size == 0 ? "!the game could not be built" : reading.substr(0, size);
            edition_ = started_for_;
            stop();
        }
        return;
    }
    stop();
    std::array<int, 2> ends{};
    if (is_current() || pipe2(ends.data(), O_NONBLOCK | O_CLOEXEC) != 0) {
        return;
    }
    child_ = fork();
    if (child_ == 0) {
        for (int number = 1; number < NSIG; ++number) { // The terminal is not this process's to restore.
            static_cast<void>(std::signal(number, SIG_DFL));
        }
        setpriority(PRIO_PROCESS, 0, 5);
        const std::string reading = measure(desk_).substr(0, longest_reading);
        _exit(write(ends[1], reading.data(), reading.size()) > 0 ? 0 : 1);
    }
    close(ends[1]);
    pipe_ = ends[0];
    started_for_ = desk_.edition();
    if (child_ < 0) {
        close(pipe_);
    }
}

Line Gauge::line(int width) const {
    if (reading_.starts_with('!') && is_current()) {
        return {{fitted("No disk: " + reading_.substr(1), width - 1, Align::right) + " ", theme::bar_bad}};
    }
    return {
        {reading_.starts_with("Free") ? reading_ : "Measuring the game", is_current() ? theme::bar : theme::bar_faint},
        {is_current() ? " " : "…", theme::bar_faint}};
}

} // namespace rpgdb::screens
