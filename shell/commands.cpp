#include "shell/command.hpp"

namespace rpgdb::shell {

// Each is in the file of its name.
Command export_command();
Command new_command();
Command play_command();
Command query_command();
Command shell_command();
Command generate_command();
Command test_command();
Command check_command();
Command solve_command();
Command copy_command();
Command import_command();
Command render_command();
Command merge_command();
Command translate_command();

std::vector<Command> commands() {
    return {
        new_command(),    query_command(), shell_command(),     copy_command(),     import_command(),
        render_command(), merge_command(), translate_command(), play_command(),     test_command(),
        check_command(),  solve_command(), export_command(),    generate_command(),
    };
}

} // namespace rpgdb::shell
