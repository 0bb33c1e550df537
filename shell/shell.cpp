#include "shell/batch.hpp"
#include "shell/export.hpp"
#include "shell/screens/screens.hpp"

namespace rpgdb::shell {
namespace {

std::string export_and_report(session::Session& session, const std::string& path) {
    const Exported exported = export_world(session, path);
    std::string report = to_text(exported.budget);
    for (const std::string& note : exported.notes) {
        report += note + '\n';
    }
    return report;
}

void open_shell(const std::string& world) {
    if (screens::has_terminal()) {
        screens::run_shell(world, export_and_report);
        return;
    }
    session::Session session(world);
    Batch().run(session, {read_source("-")});
}

} // namespace

Command shell_command() {
    auto world = std::make_shared<std::string>();
    return {"shell", "Query, see, paint and play a world on one screen", {world_option(*world)}, [world] {
                open_shell(*world);
            }};
}

} // namespace rpgdb::shell
