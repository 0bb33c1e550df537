// Getting from an open menu back to the prompt: by every way, or by one that leaves the party strong.
#pragma once

#include "dbms/analysis/board.hpp"
#include "dbms/analysis/chance.hpp"

#include <unordered_set>

namespace rpgdb::analysis {

class Menus {
public:
    explicit Menus(Board& board) : board_(board) {}

    /// Answers with first options, and then by chance. The game may still be asking afterwards.
    void answer_plainly(Inputs& inputs);
    /// A few answers at random, and then the way out.
    void answer_by_chance(Inputs& inputs);
    /// For a fight that comes unsought: plays it in a few ways if the plain one goes badly, and keeps the best.
    /// If there is a `goal`, to be there afterwards counts before strength.
    void get_through(Inputs& inputs, Square goal = Square::none, int styles = 12);

    struct Exploring {
        /// Also goes round menus that come again, and tries every number.
        bool is_thorough = false;
        /// The ways that led to the prompt or to a third menu, by their inputs' names. They are not taken again, but to
        /// name one of `at_hand`. If it is null, all are.
        std::unordered_set<std::uint64_t>* tried = nullptr;
        std::vector<std::string_view> at_hand;
        /// Of the first menu, only what is at hand is tried.
        bool only_at_hand = false;
        /// Is called with the board at the end of each way, and `inputs` leading there. It may change the board.
        std::function<void()> arrive;
    };

    /// Gives the input, if any, and then follows every way through the menus.
    void explore(std::optional<machine::Input> first, Inputs& inputs, const Exploring& how);

private:
    struct Open {
        std::uint64_t menu = 0;
        std::uint32_t generator = 0;
    };

    void follow(Inputs& inputs, std::uint64_t way, bool concerns_hand);
    void leave(Inputs& inputs);
    [[nodiscard]] Inputs answers() const;
    [[nodiscard]] std::uint64_t menu_identity() const;
    /// Style 0 is the plain one. Each other has its own liking for each option.
    void play_out(Inputs& inputs, std::uint64_t style);
    [[nodiscard]] bool play_briskly(Inputs& inputs);
    void play_best_of(Inputs& inputs, bool is_fight, int styles, int good_enough, Square goal = Square::none);

    Board& board_;
    const Exploring* how_ = nullptr;
    std::vector<Open> open_;
    std::uint32_t first_dice_ = 0;
    int menus_left_ = 0;
    std::uint64_t styles_used_ = 0;
};

} // namespace rpgdb::analysis
