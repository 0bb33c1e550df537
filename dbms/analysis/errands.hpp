// A line of play as what it did, and not how: each errand is a command that mattered, with the place where it was
// given. Errands can be run again from another state, in which the ways, the fights and the dice are other ones.
#pragma once

#include "dbms/analysis/facts.hpp"
#include "dbms/analysis/walker.hpp"

namespace rpgdb::analysis {

struct Errand {
    machine::Input command;
    /// The way of a step; -1 for any other command.
    int way = -1;
    /// Up to the first blow, if it is a fight.
    std::vector<Named> answers;
    bool is_fight = false;
    Square from = Square::none;
    Square to = Square::none;
    int facing = 0;
    bool by_night = false;
    /// It spent something, or changed the party by other means than a fight.
    bool is_outlay = false;
    /// What it brought that the line had not had.
    std::vector<Fact> facts;
    /// How many of the line's inputs have been given when it is over.
    std::size_t ends_at = 0;
};

/// A state between two errands of a line.
struct Waymark {
    machine::Snapshot snapshot;
    /// How many of the line's inputs lead there.
    std::size_t inputs = 0;
    /// How strong the party has been.
    int full_strength = 0;
};

struct Itinerary {
    std::vector<Errand> errands;
    /// For each errand, the state in which the one before it ended.
    std::vector<Waymark> waymarks;
};

using Errands = std::vector<const Errand*>;

class Courier {
public:
    Courier(Board& board, Menus& menus, Walker& walker, const Facts& facts, const std::map<Square, Square>& stairs)
        : board_(board), menus_(menus), walker_(walker), facts_(facts), stairs_(stairs) {}

    /// Plays a line from `start`. The doors that it passes, and the verbs that move it, are known to run() from then
    /// on.
    [[nodiscard]] Itinerary read(const machine::Snapshot& start, const Inputs& line);
    /// From the board's state, by the shortest ways. It passes over up to `most_failures` errands that cannot be run.
    /// If it wins, it gives those that it did run.
    [[nodiscard]] std::optional<Errands> run(std::span<const Errand* const> errands, int full_strength,
                                             int most_failures, Inputs& inputs);

private:
    /// A step, a step onto stairs, or a verb that leads somewhere.
    struct Leg {
        Square to = Square::none;
        int way = -1;
        const Errand* passage = nullptr;
    };
    using Route = std::vector<Leg>;
    /// What has turned the party back on its way to one goal.
    struct Shunned {
        std::set<Square> squares;
        std::set<const Errand*> passages;
    };

    [[nodiscard]] Errand read_command(std::span<const machine::Input>& line);
    [[nodiscard]] std::optional<Route> find_route(Square goal, const Shunned& shunned);
    /// Failing that, it tries at other hours, and then leaves all as it was.
    [[nodiscard]] bool take(const Leg& leg, Inputs& inputs);
    [[nodiscard]] bool go_to(Square goal, Inputs& inputs);
    [[nodiscard]] bool run_here(const Errand& errand, Inputs& inputs);
    [[nodiscard]] bool run_there(const Errand& errand, Inputs& inputs);
    /// Says whether the party is then in `to`, or has won.
    [[nodiscard]] bool perform(const Errand& errand, Square to, int styles, Inputs& inputs);
    void recover(Inputs& inputs);

    Board& board_;
    Menus& menus_;
    Walker& walker_;
    const Facts& facts_;
    const std::map<Square, Square>& stairs_;

    /// The verbs that have led from one cell to another.
    std::map<std::pair<Square, Square>, Errand> passages_;
    std::set<Square> trodden_;
    std::map<std::pair<Square, Square>, Route> routes_;
    int full_strength_ = 0;
};

} // namespace rpgdb::analysis
