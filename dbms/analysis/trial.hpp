// A SIMULATE, compiled; and the playing of its runs, which touches no database and so may go on in any thread.
#pragma once

#include "dbms/analysis/chance.hpp"
#include "dbms/machine/script.hpp"

#include <variant>

namespace rpgdb::analysis {

struct Trial {
    /// A run that is asked more than this has a policy that goes round in circles.
    static constexpr int most_answers = 100000;

    struct Do {
        image::Function procedure;
    };
    /// A place in Case::scripts.
    struct Play {
        std::size_t script = 0;
    };
    struct Measure {
        image::Function function;
    };

    struct Preference {
        enum class Kind : std::uint8_t { option, cancel, random };

        Kind kind = Kind::option;
        /// By list of Image::names and then by row, whether that is the option.
        std::vector<std::vector<char>> is_named;
        std::optional<image::Function> when;
    };

    /// One value for each variable.
    struct Case {
        std::vector<std::int16_t> arguments;
        std::vector<std::vector<machine::ScriptLine>> scripts;
    };

    machine::Program program;
    std::uint64_t seed = 0;
    /// Empty for a new game.
    image::Bytes first_state;
    std::vector<std::variant<Do, Play, Measure>> stages;
    std::vector<Preference> policy;
    std::vector<Case> cases;
    std::size_t runs = 0;
    std::size_t measures = 0;
};

/// A fault, a line of a script that the game cannot take, or a menu that never ends.
struct FailedRun {
    /// Among the runs of all cases.
    std::size_t index = 0;
    std::string message;
    std::string hint;
};

class Runner {
public:
    explicit Runner(const Trial& trial) : trial_(trial), machine_(trial.program) {}

    /// What a run measures depends on the trial and on its index alone. Throws FailedRun.
    void play(std::size_t index, std::span<std::int16_t> measures);

private:
    /// What all the runs of a case have in common: all that comes before the first die is cast.
    struct Opening {
        const Trial::Case* of = nullptr;
        /// How many are over, the start of the game included.
        std::size_t stages = 0;
        machine::Snapshot snapshot;
        std::vector<std::int16_t> measures;
    };

    void play_stage(std::size_t stage);
    void play_script(const std::vector<machine::ScriptLine>& script);
    void answer_all();
    [[nodiscard]] machine::Input answer();
    [[nodiscard]] std::int16_t evaluate(const image::Function& function);
    void heed_fault() const;

    const Trial& trial_;
    machine::Machine machine_;
    Opening opening_;

    std::size_t index_ = 0;
    const Trial::Case* case_ = nullptr;
    Chance chance_{0};
    std::uint32_t generator_ = 0;
    int answers_ = 0;
    std::int16_t* next_measure_ = nullptr;
};

} // namespace rpgdb::analysis
