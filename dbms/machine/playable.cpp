#include "dbms/machine/playable.hpp"

namespace rpgdb::machine {

bool Playable::accepts(Input input) const {
    const bool in_range = input.value >= question().low && input.value <= question().high;
    switch (input.kind) {
    case Input::Kind::command: return awaiting() == Awaiting::command && in_range;
    case Input::Kind::pick: return awaiting() == Awaiting::pick && in_range;
    case Input::Kind::number: return awaiting() == Awaiting::number && in_range;
    case Input::Kind::cancel: return awaiting() == Awaiting::pick && question().can_cancel;
    case Input::Kind::tick: return awaiting() == Awaiting::command && image().is_real_time;
    }
    return false;
}

} // namespace rpgdb::machine
