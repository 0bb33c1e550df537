// The running game, with the rules that fired and the watched expressions beside it.
#pragma once

#include "shell/screens/map_view.hpp"
#include "shell/screens/pane.hpp"
#include "shell/screens/scene_view.hpp"

namespace rpgdb::screens {

class PlayPane : public Pane {
public:
    PlayPane(Desk& desk, GameMaker make, std::uint64_t seed)
        : desk_(desk), make_(std::move(make)), seed_(seed), map_(desk) {}

    void prepare() override;
    void draw(Area area) override;
    bool press(const Key& key) override;
    [[nodiscard]] std::string hints() const override;
    [[nodiscard]] std::optional<std::chrono::milliseconds> patience() const override;

    /// Of the world as it is now: after a change, the commands so far are played again on a new game.
    Playthrough& play();
    /// Adds an expression to those that are watched, or takes it away if it is there.
    void watch(const std::string& expression);
    void record(const std::string& path);

private:
    using Clock = std::chrono::steady_clock;

    void restart();
    void evaluate_watches();
    [[nodiscard]] bool is_running() const;

    // play_view.cpp
    void draw_side(Area area);
    void draw_map(Area area);
    void draw_story(Area area, int least_rows);
    [[nodiscard]] std::vector<Line> question_lines(int width, int most_rows);

    // play_keys.cpp
    void keep_time();
    bool use_tool(const Key& key);
    bool command(const Key& key);
    bool choose(const Key& key);
    bool type(const Key& key);
    bool use_mouse(const Key& key);
    void type_command();
    void choose_party();
    void play_script(const std::string& script);

    Desk& desk_;
    GameMaker make_;
    std::uint64_t seed_;
    MapView map_;
    /// Statements by what they are about, so that a later choice replaces an earlier one.
    std::map<std::string, std::string> setup_;
    std::unique_ptr<Playthrough> play_;
    /// The edition that was last built, or that could not be; and why not.
    std::uint64_t edition_ = 0;
    std::optional<Error> failure_;
    /// While there is no game, what the next is to play first.
    std::string unplayed_;

    std::vector<std::pair<std::string, Run>> watches_;
    std::uint64_t watched_version_ = 0;
    /// The option under the cursor, from 0, and what has been typed as an answer.
    int option_ = 0;
    std::string typed_;
    Grain grain_ = Grain::blocks;
    bool is_paused_ = false;
    int story_back_ = 0;
    Clock::time_point next_tick_;
    Clock::time_point next_beat_;
    Area view_;
    int menu_columns_ = 1;
    std::vector<std::pair<Area, int>> buttons_;
};

} // namespace rpgdb::screens
