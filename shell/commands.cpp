#include "shell/command.hpp"

namespace rpgdb::shell {

std::vector<Command> commands() {
    return {
        new_command(),    query_command(), shell_command(),     copy_command(),    import_command(),
        render_command(), merge_command(), translate_command(), upgrade_command(), play_command(),
        test_command(),   check_command(), solve_command(),     export_command(),  generate_command(),
    };
}

} // namespace rpgdb::shell
