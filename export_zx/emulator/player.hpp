// Plays an exported disk as a person would: by its keys. It learns what the game says and asks by watching the
// runtime pass certain labels, and never changes the machine's memory.
//
//     Player player(disk);                             // has booted and left the title screen
//     play_line(player, parse_script_line("forward", 1));
//     player.take_story();
#pragma once

#include "dbms/machine/playable.hpp"
#include "export_zx/emulator/drive.hpp"
#include "export_zx/emulator/timings.hpp"
#include "export_zx/host_notes.hpp"

#include <utility>

namespace rpgdb::zx {

/// What the runtime wants a key for: the awaiting_ constants of runtime/keys.asm.
enum class Wait : std::uint8_t { none, command, pick, number, more, start, restart, disk, reset };

enum class Boot : bool { to_title, into_game };

class Player final : public machine::Playable {
public:
    /// Throws Error if the image is not a game's disk. Whatever runs the machine may throw Crash.
    explicit Player(ByteSpan disk, Boot boot = Boot::into_game, Model model = Model::with_128k);

    [[nodiscard]] const image::Image& image() const override { return notes_.outline; }
    /// Its options have no labels.
    [[nodiscard]] const machine::Question& question() const override { return question_; }
    /// Presses the keys for it, and SPACE wherever long text waits. Throws Error for a verb that has no key.
    void give(machine::Input input) override;
    [[nodiscard]] std::optional<std::string> fault() const override { return fault_; }

    /// The paragraphs told since the last call, as they were before word wrap.
    [[nodiscard]] std::vector<std::string> take_story() { return std::exchange(story_, {}); }
    /// The labels on the open page of the menu.
    [[nodiscard]] const std::vector<std::string>& options() const { return options_; }
    /// The pictures of the last frame.
    [[nodiscard]] const std::vector<machine::DrawnPicture>& pictures() const { return pictures_; }
    [[nodiscard]] Bytes state() const;

    /// Holds a key down for one frame, and runs until the game wants another.
    void tap(char key);
    /// Runs until the game wants a key.
    void settle();
    [[nodiscard]] Wait wait() const;

    [[nodiscard]] Spectrum& spectrum() { return spectrum_; }
    [[nodiscard]] Drive& drive() { return drive_; }
    [[nodiscard]] const Symbols& symbols() const { return notes_.symbols; }
    /// From the title screen on.
    [[nodiscard]] Timings timings() const;

private:
    void watch(std::string_view label, std::function<void()> listener);
    void watch_text();
    void watch_view();
    void watch_menus();
    [[nodiscard]] int variable(std::string_view name) const { return spectrum_.peek_word(symbols()[name]); }
    [[nodiscard]] char key_of(int verb) const;
    /// Taps a key, reads through any long text, and notes the next question.
    void answer(char key);

    Spectrum spectrum_;
    Drive drive_;
    HostNotes notes_;

    machine::Question question_;
    std::vector<machine::Option> offers_;
    std::optional<std::string> fault_;
    Bytes letters_;
    std::vector<std::string> story_;
    std::vector<std::string> options_;
    std::vector<machine::DrawnPicture> pictures_;

    bool is_at_title_ = false;
    TStates last_frame_shown_ = 0;
    Timings timings_;
    std::vector<TStates> profile_at_title_;
    int transfers_at_title_ = 0;
};

} // namespace rpgdb::zx
