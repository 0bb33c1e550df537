#pragma once

#include "shell/screens/desk.hpp"

namespace rpgdb::screens {

/// What one tab shows. An Error that it throws becomes the notice.
class Pane {
public:
    virtual ~Pane() = default;

    /// Comes before each frame in which it is in sight: the place for work that may take long.
    virtual void prepare() {}
    virtual void draw(Area area) = 0;
    /// False leaves the key to the shell.
    virtual bool press(const Key& key) = 0;
    /// "Enter:edit|x:export", the most useful first.
    [[nodiscard]] virtual std::string hints() const = 0;
    /// How soon it wants Key::idle, if sooner than in a second.
    [[nodiscard]] virtual std::optional<std::chrono::milliseconds> patience() const { return std::nullopt; }
};

} // namespace rpgdb::screens
