#pragma once

#include "dbms/compiler/term.hpp"

namespace rpgdb::compiler {

/// What guards and stores have shown about terms, on every path to one point of a routine.
class Facts {
public:
    /// For a point that no path leads to.
    [[nodiscard]] static Facts unreachable();
    [[nodiscard]] bool is_reachable() const { return reachable_; }

    /// The term, as narrow as the facts make it.
    [[nodiscard]] TermPtr apply(const TermPtr& term) const;
    void learn(const TermPtr& term, const Range& range);
    /// `copy` has just been given the value of `original`: what is known through the one holds through the other.
    void share(const TermPtr& original, const TermPtr& copy);
    void forget(Location changed);

    /// Keeps what also holds on another path to this point.
    void join(const Facts& other);
    /// The same for the head of a loop, but an end that moved is given up, so that repeating this soon settles.
    /// False if nothing changed.
    bool widen(const Facts& after_turn);

    struct Split;
    [[nodiscard]] Split split(const TermPtr& condition) const;

private:
    struct Fact {
        Range range;
        std::vector<Location> reads;
    };

    void learn_unequal(const TermPtr& term, const TermPtr& other);

    bool reachable_ = true;
    /// By Term::key.
    std::map<std::string, Fact> facts_;
};

struct Facts::Split {
    Facts if_true;
    Facts if_false;
};

} // namespace rpgdb::compiler
