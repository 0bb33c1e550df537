#include "dbms/storage/files.hpp"

#include "dbms/storage/connection.hpp"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace rpgdb::storage {
namespace {

namespace fs = std::filesystem;

/// An open file, which names `subject` in its errors.
class Descriptor {
public:
    Descriptor(const fs::path& path, int flags, std::string subject)
        : subject_(std::move(subject)), number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
        require(number_ >= 0);
    }
    ~Descriptor() { ::close(number_); }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    [[nodiscard]] int number() const { return number_; }

    void require(bool success) const {
        if (!success) {
            throw Error(fmt::format("cannot {}: {}", subject_, std::strerror(errno)));
        }
    }

    void write(std::string_view content) const {
        while (!content.empty()) {
            const ssize_t written = ::write(number_, content.data(), content.size());
            require(written >= 0);
            content.remove_prefix(written);
        }
    }

private:
    std::string subject_;
    int number_;
};

std::string read_all(int descriptor, const std::string& name) {
    std::string content;
    std::array<char, 65536> block;
    while (const ssize_t count = ::read(descriptor, block.data(), block.size())) {
        heed_interrupt();
        if (count < 0) {
            throw Error(fmt::format("cannot read {}: {}", name, std::strerror(errno)));
        }
        if (struct stat file{}; content.size() == block.size() && ::fstat(descriptor, &file) == 0) {
            content.reserve(std::min<std::size_t>(file.st_size, max_file_bytes));
        }
        content.append(block.data(), count);
        if (content.size() > max_file_bytes) {
            throw Error(fmt::format("{} is larger than {} MiB", name, max_file_bytes >> 20U));
        }
    }
    return content;
}

} // namespace

std::string read_file(const fs::path& path) {
    return read_all(Descriptor(path, O_RDONLY, "read " + path.string()).number(), path.string());
}

std::string read_input() {
    return read_all(STDIN_FILENO, "standard input");
}

void write_file(const fs::path& path, std::string_view content, Existing existing) {
    const std::string subject = "write " + path.string();
    struct stat old {};
    const bool replacing = existing == Existing::replace && ::stat(path.c_str(), &old) == 0;
    if (replacing && !S_ISREG(old.st_mode)) { // A pipe or a device is written to, and never replaced.
        Descriptor(path, O_WRONLY, subject).write(content);
        return;
    }

    const fs::path target = replacing ? fs::canonical(path) : path;
    const fs::path draft = target.parent_path() / fmt::format(".rpgdb-{}.tmp", ::getpid());
    const Descriptor file(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, subject);
    try {
        file.require(!replacing || (::access(target.c_str(), W_OK) == 0 && ::fchmod(file.number(), old.st_mode) == 0));
        file.write(content);
        file.require(::fsync(file.number()) == 0);
        file.require(::renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, target.c_str(),
                                 existing == Existing::refuse ? RENAME_NOREPLACE : 0) == 0);
    } catch (const Error&) {
        ::unlink(draft.c_str());
        throw;
    }
}

} // namespace rpgdb::storage
