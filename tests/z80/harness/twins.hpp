// Plays one game on the C++ machine and on the Z80 at once, and throws at the first difference: in the question,
// the state, the story, the fault, the menu, the draw list, or the pixels of the view and the labels.
//
//     Twins twins(image, 7);
//     twins.play("forward\nright\n");
//     twins.play_at_random(5000, 1);
//     twins.story();
#pragma once

#include "dbms/machine/machine.hpp"
#include "export_zx/emulator/player.hpp"
#include "export_zx/game.hpp"
#include "export_zx/letters.hpp"
#include "export_zx/pictures.hpp"

namespace rpgdb::test {

class Twins final : public machine::Playable {
public:
    explicit Twins(image::Image image, std::uint64_t seed = 1, std::optional<std::size_t> pool_limit = {},
                   zx::Model model = zx::Model::with_128k);

    [[nodiscard]] const image::Image& image() const override { return program_.image(); }
    [[nodiscard]] const machine::Question& question() const override { return host_.question(); }
    void give(machine::Input input) override;
    [[nodiscard]] std::optional<std::string> fault() const override { return host_.fault(); }

    void play(std::string_view script);
    /// Gives any inputs that the game takes, moves most often. Stops early if the game ends.
    void play_at_random(int inputs, std::uint64_t seed);

    /// Mostly goes forward, rests at night, fights and leaves other menus. Gives the rows of the zones that it saw.
    [[nodiscard]] std::set<int> wander(int commands, std::uint64_t seed);

    [[nodiscard]] int inputs() const { return inputs_; }
    [[nodiscard]] int faults() const { return faults_; }
    [[nodiscard]] int commands() const { return commands_; }
    /// Every paragraph so far.
    [[nodiscard]] const std::vector<std::string>& story() const { return story_; }
    /// A value that both machines hold.
    [[nodiscard]] int read(std::string_view table, std::string_view column, image::Row row = 1) const;
    /// The letters that a line of the Spectrum's screen shows, without the spaces at its end; `?` where there is none.
    [[nodiscard]] std::string screen_line(int line);

    [[nodiscard]] const machine::Machine& host() const { return host_; }
    [[nodiscard]] zx::Player& player() { return player_; }
    [[nodiscard]] const zx::Game& game() const { return game_; }

private:
    void compare();
    void compare_screen();
    void require_same(bool is_same, const std::string& what) const;

    machine::Program program_;
    machine::Machine host_;
    zx::Game game_;
    zx::Player player_;
    zx::Font font_;
    std::vector<std::vector<std::vector<zx::MaskedByte>>> pictures_;
    std::vector<std::string> story_;
    int inputs_ = 0;
    int commands_ = 0;
    int faults_ = 0;
};

} // namespace rpgdb::test
