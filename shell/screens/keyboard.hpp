// What a terminal sends, as keys: with Alt, pastes and the mouse. Only Terminal calls these.
#pragma once

#include "shell/screens/key.hpp"

#include <chrono>
#include <deque>

namespace rpgdb::screens {

void teach_keys();

/// Adds the next key, or the next two if the first is Escape. False if none came in time.
bool read_keys(std::chrono::milliseconds patience, std::deque<Key>& keys);

} // namespace rpgdb::screens
