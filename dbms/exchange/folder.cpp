#include "dbms/exchange/folder.hpp"

#include "dbms/catalog/definitions.hpp"
#include "dbms/exchange/faults.hpp"
#include "dbms/exchange/shelves.hpp"
#include "dbms/storage/files.hpp"
#include "grammar/some_of.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <set>

namespace rpgdb::exchange {
namespace {

constexpr std::string_view pending_folder = ".rpgdb-pending";
constexpr std::string_view commit_folder = ".rpgdb-commit";

[[noreturn]] void fail_on(const fs::path& path) {
    throw fs::filesystem_error("", path, std::error_code(errno, std::generic_category()));
}

/// Runs `work`, and turns the system's complaints into Errors.
template <class Work>
auto with_errors(std::string_view doing, const fs::path& folder, Work work) {
    try {
        return work();
    } catch (const fs::filesystem_error& fault) {
        const bool inside = fault.path1().empty() || fault.path1().string().find(".rpgdb-") != std::string::npos;
        throw Error(
            fmt::format("cannot {} {}: {}", doing, (inside ? folder : fault.path1()).string(), fault.code().message()));
    }
}

class OpenFolder {
public:
    explicit OpenFolder(const fs::path& path) : path_(path), handle_(open(path.c_str(), O_DIRECTORY | O_CLOEXEC)) {
        check(handle_);
    }
    OpenFolder(const OpenFolder&) = delete;
    OpenFolder& operator=(const OpenFolder&) = delete;
    ~OpenFolder() { close(handle_); }

    void lock(int kind) const { check(flock(handle_, kind)); }
    void sync() const { check(fsync(handle_)); }
    void sync_disk() const { check(syncfs(handle_)); }

private:
    void check(int result) const {
        if (result < 0) {
            fail_on(path_);
        }
    }

    fs::path path_;
    int handle_;
};

std::vector<std::string> paths_of(const Files& files) {
    std::vector<std::string> paths;
    for (const auto& [path, content] : files) {
        paths.push_back(path);
    }
    return paths;
}

/// The paths that one of the two lacks, or holds with another content.
std::vector<std::string> differences(const Files& a, const Files& b) {
    Files unmatched;
    std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), std::inserter(unmatched, unmatched.end()));
    return paths_of(unmatched);
}

/// The files at those of `paths` that it has.
Files part_of(const Files& files, const std::vector<std::string>& paths) {
    Files part;
    for (const std::string& path : paths) {
        if (const auto found = files.find(path); found != files.end()) {
            part.insert(*found);
        }
    }
    return part;
}

/// To wait for each of many files to reach the disk takes far longer than to wait once for all that it has to write.
void put_files(const fs::path& root, const Files& files) {
    constexpr std::size_t many = 32;
    fs::create_directories(root);
    const OpenFolder folder(root);
    for (const auto& [path, content] : files) {
        fs::create_directories((root / path).parent_path());
        if (files.size() < many) {
            storage::write_file(root / path, content);
            continue;
        }
        std::ofstream file(root / path, std::ios::binary);
        file << content;
        if (file.close(); !file) {
            fail_on(root / path);
        }
    }
    if (files.size() >= many) {
        folder.sync_disk();
    }
}

/// A file that was changed by hand after a write was cut short must not be lost to that write.
void finish_commit(const fs::path& root) {
    const fs::path commit = root / commit_folder;
    if (!is_present(commit, fs::file_type::directory)) {
        return;
    }
    const Files writes = read_world_files(commit / "write");
    std::vector<std::string> paths = paths_of(writes);
    const std::vector<std::string> erased = paths_of(read_part(root, paths_of(read_world_files(commit / "erase"))));
    paths.insert(paths.end(), erased.begin(), erased.end());
    const auto changed = differences(read_part(root, paths), part_of(read_world_files(commit / "before"), paths));
    if (!changed.empty()) {
        throw Error(
            fmt::format("a write to {} was cut short, and {} changed since", root.string(), some_of(changed)),
            fmt::format("take what you want from {}, then remove {}", (commit / "write").string(), commit.string()));
    }

    std::set<fs::path> touched;
    for (const std::string& path : paths) {
        const fs::path target = root / path;
        if (writes.contains(path)) {
            fs::create_directories(target.parent_path());
            fs::rename(commit / "write" / path, target);
        } else {
            fs::remove(target);
        }
        touched.insert(target.parent_path());
    }
    for (const fs::path& folder : touched) {
        OpenFolder(folder).sync();
    }
    fs::remove_all(root / pending_folder);
    fs::rename(commit, root / pending_folder);
    fs::remove_all(root / pending_folder);
}

/// Does all that could fail for want of room or of permission.
void prepare_commit(const fs::path& root, const Files& before, const Files& after) {
    const fs::path pending = root / pending_folder;
    Files erasures;
    for (const std::string& path : differences(before, after)) {
        const fs::path target = root / path;
        fs::create_directories(target.parent_path());
        for (const fs::path& needed : {target.parent_path(), target}) {
            if (access(needed.c_str(), W_OK) != 0 && errno != ENOENT) {
                fail_on(needed);
            }
        }
        if (!after.contains(path)) {
            erasures[path] = "";
        }
    }
    put_files(pending, {{".gitignore", "*\n"}});
    put_files(pending / "before", before);
    put_files(pending / "erase", erasures);
    put_files(pending / "write", after);
    for (const auto& [path, content] : part_of(before, paths_of(after))) {
        fs::permissions(pending / "write" / path, fs::status(root / path).permissions());
    }
}

/// Fills `scratch` and renames it to `target`, or else removes it.
template <class Fill>
void build_aside(const fs::path& scratch, const fs::path& target, Fill fill) {
    fs::remove_all(scratch);
    try {
        fill();
        fs::rename(scratch, target);
    } catch (...) {
        std::error_code ignored;
        fs::remove_all(scratch, ignored);
        throw;
    }
}

/// A folder that holds nothing, or nothing but .git and the like.
bool is_vacant(const fs::path& path) {
    return fs::is_directory(path) &&
           std::all_of(fs::directory_iterator(path), {},
                       [](const fs::directory_entry& entry) { return is_hidden(entry.path().filename().string()); });
}

void check_paths(const Files& files) {
    for (const auto& [path, content] : files) {
        if (!is_world_file(path) && path != ".gitattributes") {
            throw Error(fmt::format("a world folder cannot hold a file called '{}'", path),
                        "rename what it stands for");
        }
    }
}

} // namespace

Files read_folder(const std::string& folder) {
    return with_errors("read", folder, [&] {
        const fs::path root = fs::path(folder) / "";
        const OpenFolder guard(root);
        guard.lock(LOCK_SH);
        if (is_present(root / commit_folder, fs::file_type::directory)) {
            guard.lock(LOCK_EX);
            with_errors("finish a write that was cut short in", root, [&] { finish_commit(root); });
        }
        if (!is_present(root / catalog::world_file, fs::file_type::regular)) {
            throw Error(fmt::format("{} is not a world: it has no {}", folder, catalog::world_file),
                        "`rpgdb new` makes one");
        }
        return read_world_files(root);
    });
}

void update_folder(const std::string& folder, const Files& before, const Files& after) {
    const std::vector<std::string> paths = differences(before, after);
    if (paths.empty()) {
        return;
    }
    const Files writes = part_of(after, paths);
    check_paths(writes);
    with_errors("write", folder, [&] {
        const fs::path root = fs::path(folder) / "";
        const OpenFolder guard(root);
        guard.lock(LOCK_EX);
        finish_commit(root);
        if (const auto changed = differences(before, read_world_files(root)); !changed.empty()) {
            throw FolderChanged(
                fmt::format("{} changed in {} since it was read, so nothing was written", some_of(changed), folder),
                "make your change again");
        }
        build_aside(root / pending_folder, root / commit_folder,
                    [&] { prepare_commit(root, part_of(before, paths), writes); });
        try {
            guard.sync();
            finish_commit(root);
        } catch (const fs::filesystem_error& fault) {
            throw Error(fmt::format("the change is saved, but not yet all in its place in {}: {}", folder,
                                    fault.code().message()),
                        "do not make it again: the next command on this world finishes it");
        }
    });
}

void create_folder(const std::string& folder, const Files& files) {
    check_paths(files);
    with_errors("create", folder, [&] {
        const fs::path target = (fs::absolute(folder) / "").lexically_normal().parent_path();
        if (is_vacant(target)) {
            Files world = files;
            const auto attributes = world.extract(".gitattributes");
            update_folder(folder, {}, world);
            if (attributes && !fs::exists(fs::symlink_status(target / attributes.key()))) {
                storage::write_file(target / attributes.key(), attributes.mapped());
            }
            return;
        }
        if (fs::exists(fs::symlink_status(target))) {
            throw Error(folder + " already exists", "choose another name, or remove it first");
        }
        const fs::path scratch = target.parent_path() / fmt::format("{}-{}", pending_folder, getpid());
        build_aside(scratch, target, [&] {
            fs::create_directory(scratch);
            put_files(scratch, files);
        });
        OpenFolder(target.parent_path()).sync();
    });
}

} // namespace rpgdb::exchange
