// BEGIN and SAVEPOINT nest within the transaction of the whole call.
#include "dbms/query/statements.hpp"

#include <fmt/core.h>

namespace rpgdb::query {

void execute(const Call& call, const ast::Transaction& transaction) {
    World& world = call.world;
    const std::string& name = transaction.name.text;
    if (transaction.step == ast::Transaction::Step::begin) {
        world.begin(Access::write, name);
        return;
    }

    const auto& open = world.transactions();
    std::size_t depth = open.size();
    while (depth > 0 && open[depth - 1] && *open[depth - 1] != name) {
        --depth;
    }
    if (depth == 0 || !open[depth - 1]) {
        throw Error(name.empty() ? "there is no BEGIN to end" : fmt::format("there is no savepoint '{}'", name));
    }
    const bool undo = transaction.step == ast::Transaction::Step::rollback;
    if (!undo && depth == 1) {
        world.check();
    }
    while (open.size() >= depth) {
        undo ? world.roll_back() : world.commit();
    }
    if (undo && !name.empty()) {
        world.begin(Access::write, name);
    }
}

} // namespace rpgdb::query
