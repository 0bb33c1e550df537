// The C++ machine: a coroutine that runs a game until it needs the player. opcodes.def is its specification.
//
//     const Program program(std::move(image));
//     Machine machine(program, seed);                  // has run to the first wait
//     machine.give({Input::Kind::command, 1});         // has run to the next
//     for (const std::string& paragraph : machine.take_story()) ...
#pragma once

#include "dbms/image/function.hpp"
#include "dbms/machine/playable.hpp"
#include "dbms/machine/program.hpp"

#include <optional>
#include <span>

namespace rpgdb::machine {

/// What a machine keeps for its caller. With Audience::none, it keeps only state and faults.
enum class Audience : std::uint8_t { none, reader, viewer };

/// A game at one of its waits. Between commands it is little more than the state's bytes.
class Snapshot {
    friend class Machine;

    Question question_;
    int next_step_ = 0;
    bool has_checkpoint_ = false;
    /// The state; in the middle of a command, then also the scratch and the checkpoint.
    image::Bytes memory_;
    std::vector<std::int16_t> stack_;
    std::vector<int> calls_;
};

class Machine final : public Playable {
public:
    /// Starts a new game. The program must outlive the machine.
    Machine(const Program& program, std::uint64_t seed, Audience audience = Audience::viewer);
    /// Starts no game: such a machine is for call().
    explicit Machine(const Program& program);

    [[nodiscard]] const image::Image& image() const override { return program_->image(); }
    [[nodiscard]] const Question& question() const override { return question_; }
    void give(Input input) override;
    [[nodiscard]] std::optional<std::string> fault() const override;

    /// The paragraphs said since the last call.
    [[nodiscard]] std::vector<std::string> take_story();
    /// The last frame drawn for an Audience::viewer.
    [[nodiscard]] const Frame& frame() const { return frame_; }

    [[nodiscard]] std::span<const std::uint8_t> state() const;
    /// A value of a column as the opcodes read it.
    [[nodiscard]] std::int16_t read(const image::ColumnLayout& column, image::Row row) const;

    [[nodiscard]] Snapshot snapshot() const;
    /// The snapshot may come from any machine of the same program. Story and frame are cleared.
    void restore(const Snapshot& snapshot);

    /// Evaluates a pure function on the present state, and gives the first word of its result; nothing if it faults.
    /// Not in the middle of a command, whose variables it would overwrite.
    [[nodiscard]] std::optional<std::int16_t> call(const image::Function& function,
                                                   std::span<const std::int16_t> arguments);

    /// How many instructions have run.
    [[nodiscard]] std::uint64_t steps_run() const { return steps_run_; }

private:
    void run();
    /// Runs until a wait, the end or a fault; gives the fault's text, or 0.
    int execute();

    [[nodiscard]] std::int16_t word(int address) const {
        return static_cast<std::int16_t>(ram_[address & 0xFFFF] | ram_[(address & 0xFFFF) + 1] << 8);
    }
    void set_word(int address, int value) {
        ram_[address & 0xFFFF] = static_cast<std::uint8_t>(value);
        ram_[(address & 0xFFFF) + 1] = static_cast<std::uint8_t>(value >> 8);
    }
    [[nodiscard]] std::int16_t far_word(int address) const;
    [[nodiscard]] int roll(int count, int sides);
    /// The address of the cell's entry among the edits, or 0.
    [[nodiscard]] int find_edit(int zone, int place) const;
    [[nodiscard]] int cell_bits(int zone, int place) const;
    [[nodiscard]] bool write_cell(int zone, int place, int bits);
    void await(Awaiting what, int low, int high);

    const Program* program_;
    Audience audience_ = Audience::none;
    /// All 64K and a byte, so that no address needs a check. Likewise the stacks are indexed by a byte.
    image::Bytes ram_;
    std::array<std::int16_t, 256> stack_{};
    std::array<int, 256> calls_{};
    std::uint8_t stack_depth_ = 0;
    std::uint8_t call_depth_ = 0;
    int next_step_ = 0;
    int fuel_ = image::fuel;
    /// While a menu's code runs for the second time: the offers still to come, the picked one included.
    int offers_to_pick_ = 0;
    /// The state at the last await_command; empty before the first.
    image::Bytes checkpoint_;

    Question question_;
    std::uint16_t fault_ = 0;
    std::vector<Phrase> story_;
    Frame frame_;
    std::uint64_t steps_run_ = 0;
};

} // namespace rpgdb::machine
