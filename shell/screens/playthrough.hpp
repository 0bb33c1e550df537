// A game in the play screen: what it has shown and told, the script that leads here, and the way back.
#pragma once

#include "dbms/machine/script.hpp"
#include "shell/screens/screens.hpp"
#include "shell/screens/style.hpp"

#include <deque>

namespace rpgdb::screens {

/// What is on the Spectrum's screen above the story.
struct Scene {
    machine::Frame frame;
    /// The labels stay until they are written over. Each line has image::text_columns letters.
    std::array<std::u32string, image::label_lines> labels;
};

class Playthrough final : public machine::Playable {
public:
    /// `setup` is RQL that this game sees done, and the world does not keep.
    Playthrough(session::Session& session, const GameMaker& make, std::uint64_t seed, std::string setup);

    [[nodiscard]] const image::Image& image() const override { return game_->machine().image(); }
    [[nodiscard]] const machine::Question& question() const override { return game_->machine().question(); }
    [[nodiscard]] std::optional<std::string> fault() const override { return game_->machine().fault(); }
    void give(machine::Input input) override;
    void animate();

    /// To before the last command, or to the start of the one in hand. False if this is the beginning.
    bool step_back();
    /// The inputs so far, as `rpgdb play --script` reads them.
    [[nodiscard]] std::string script() const;
    /// Makes the play. tables show this game, unless they do already.
    void publish();

    [[nodiscard]] session::Game& game() { return *game_; }
    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const std::vector<Run>& story() const { return story_; }
    /// The first paragraph that the last input told.
    [[nodiscard]] std::size_t news() const { return news_; }
    /// Since the last command, in order.
    [[nodiscard]] const std::vector<std::string>& fired() const { return fired_; }
    /// "b2:10:7"; empty if the game has no party that moves.
    [[nodiscard]] std::string party_cell() const;
    [[nodiscard]] std::size_t commands() const { return commands_; }
    /// Grows whenever the state may have changed.
    [[nodiscard]] std::uint64_t version() const { return version_; }

private:
    /// The game before a command or a tick.
    struct Turn {
        machine::Snapshot snapshot;
        std::array<image::Bytes, image::save_slots> slots;
        Scene scene;
        std::vector<std::string> fired;
        std::size_t story_size = 0;
        std::size_t script_size = 0;
        bool is_command = false;
    };

    void begin_turn(bool is_command);
    void absorb();
    void take_frame();
    void run_setup();

    session::Session& session_;
    std::string setup_;
    std::unique_ptr<session::Game> game_;
    Scene scene_;
    std::vector<Run> story_;
    std::size_t news_ = 0;
    std::vector<std::string> fired_;
    std::vector<std::string> script_;
    std::deque<Turn> turns_;
    std::size_t commands_ = 0;
    std::uint64_t version_ = 1;
    std::uint64_t published_ = 0;
};

} // namespace rpgdb::screens
