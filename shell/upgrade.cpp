#include "dbms/session/upgrade.hpp"

#include "shell/batch.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace rpgdb::shell {
namespace {

struct UpgradeOrder {
    std::string world;
    session::UpgradeRequest request;
    bool dry_run = false;
    Batch batch;
};

/// Beside the world, and not yet taken.
std::string backup_path(const std::string& world) {
    namespace fs = std::filesystem;
    const fs::path whole = fs::canonical(world);
    const std::string stem =
        fs::proximate(whole.parent_path() / (fs::is_directory(whole) ? whole.filename() : whole.stem()));
    std::string path = stem + ".before-upgrade.rpgdb";
    for (int number = 2; fs::exists(path); ++number) {
        path = fmt::format("{}.before-upgrade-{}.rpgdb", stem, number);
    }
    return path;
}

session::Upgrade plan_or_refuse(session::Session& session, const session::UpgradeRequest& request) {
    try {
        return plan_upgrade(session, request);
    } catch (const storage::Interrupted&) {
        throw;
    } catch (const Error& error) {
        fmt::print(stderr, "{}\nNothing was upgraded. --keep NAME leaves a module's definition as the world has it.\n",
                   error.what());
        throw Failed();
    }
}

void run_upgrade(const UpgradeOrder& order) {
    session::Session session(order.world);
    // The old modules need not compile, as that may be why they are upgraded. A rollback ends the doubt of them.
    session.world().begin(session::Access::read);
    session.world().roll_back();
    std::string outcome = "The modules are up to date.";
    session.transact(order.dry_run ? session::Access::read : session::Access::write, [&] {
        const session::Upgrade upgrade = plan_or_refuse(session, order.request);
        if (upgrade.changes.rows.empty()) {
            return;
        }
        order.batch.print(upgrade.changes);
        outcome = "This was a dry run; nothing has changed.";
        if (!order.dry_run) {
            const std::string backup = backup_path(order.world);
            session.copy_to(backup);
            carry_out(upgrade, session.world());
            outcome = "Upgraded. The world as it was is in " + backup;
        }
    });
    session.on_note(outcome);
}

} // namespace

Command upgrade_command() {
    auto order = std::make_shared<UpgradeOrder>();
    return {"upgrade",
            "Replace a world's copies of the standard modules with this rpgdb's, and list what changes",
            {world_option(order->world),
             {"MODULE", &order->request.modules, "All that it uses by default"},
             {"--keep", &order->request.kept, "A definition to leave as the world has it, or dropped", "NAME"},
             {"--dry-run", &order->dry_run, "List what would change, and change nothing"},
             order->batch.format_option()},
            [order] { run_upgrade(*order); }};
}

} // namespace rpgdb::shell
