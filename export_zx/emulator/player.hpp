// Plays an exported disk as a person would: by its keys. It learns what the game says and asks by watching the
// runtime pass certain labels, and changes the machine's memory for two things only: it holds the clocks, so that
// time passes only when it is told to and tunes take none, and it lends a key to a verb that has none.
//
//     Player player(disk);                             // has booted and left the title screen
//     play_line(player, parse_script_line("forward", 1));
//     player.take_story();
#pragma once

#include "dbms/machine/playable.hpp"
#include "export_zx/emulator/drive.hpp"
#include "export_zx/emulator/timings.hpp"
#include "export_zx/host_notes.hpp"

#include <set>
#include <utility>

namespace rpgdb::zx {

/// What the runtime wants a key for: the awaiting_ constants of runtime/keys.asm.
enum class Wait : std::uint8_t { none, command, pick, number, line, more, restart, slot, start, disk, reset };

enum class Boot : bool { to_title, into_game };

class Player final : public machine::Playable {
public:
    /// Throws Error if the image is not a game's disk. Whatever runs the machine may throw Crash.
    explicit Player(ByteSpan disk, Boot boot = Boot::into_game, Model model = Model::with_128k);

    [[nodiscard]] const image::Image& image() const override { return notes_.outline; }
    [[nodiscard]] const machine::Question& question() const override { return question_; }
    /// Presses the keys for it, and SPACE wherever long text waits.
    void give(machine::Input input) override;
    [[nodiscard]] std::optional<std::string> fault() const override { return fault_; }

    /// The paragraphs told since the last call, as they were before word wrap.
    [[nodiscard]] std::vector<std::string> take_story() { return std::exchange(story_, {}); }
    /// What the runtime has said of saves since the last call.
    [[nodiscard]] std::vector<std::string> take_reports() { return std::exchange(reports_, {}); }
    /// The verbs that have been played though they have no key.
    [[nodiscard]] const std::set<std::string>& keyless_verbs() const { return keyless_verbs_; }
    /// The labels on the open page of the menu.
    [[nodiscard]] const std::vector<std::string>& options() const { return options_; }
    /// The pictures of the last frame.
    [[nodiscard]] const std::vector<machine::DrawnPicture>& pictures() const { return pictures_; }
    [[nodiscard]] bool has_drawn_map() const { return has_drawn_map_; }
    [[nodiscard]] Bytes state() const;

    /// From now on, real time, animation and sound run as on a real machine.
    void release_clocks() { holds_clocks_ = false; }
    /// From now on, timings() has the time of each rule.
    void profile_rules();

    /// Holds a key down for one frame, and runs until the game wants another.
    void tap(char key);
    /// Runs until the game wants a key.
    void settle();
    [[nodiscard]] Wait wait() const;
    /// What the last line of the screen says.
    [[nodiscard]] std::string prompt() const;

    [[nodiscard]] Spectrum& spectrum() { return spectrum_; }
    [[nodiscard]] Drive& drive() { return drive_; }
    [[nodiscard]] const Symbols& symbols() const { return notes_.runtime.symbols; }
    /// From the title screen on.
    [[nodiscard]] Timings timings() const;

private:
    void watch(std::string_view label, std::function<void()> listener);
    void watch_text();
    void watch_view();
    void watch_menus();
    void watch_clocks();
    void charge_to(const std::string* rule);
    void set_byte(int address, int value);
    [[nodiscard]] int variable(std::string_view name) const { return spectrum_.peek_word(symbols()[name]); }
    void give_command(int verb);
    void give_tick();
    /// Taps keys, reads through any long text, and notes the next question.
    void answer(std::string_view keys);

    Spectrum spectrum_;
    Drive drive_;
    HostNotes notes_;

    machine::Question question_;
    std::vector<machine::Option> offers_;
    std::optional<std::string> fault_;
    Bytes letters_;
    std::vector<std::string> story_;
    std::vector<std::string> reports_;
    std::set<std::string> keyless_verbs_;
    std::vector<std::string> options_;
    std::vector<machine::DrawnPicture> pictures_;

    bool is_at_title_ = false;
    bool has_drawn_map_ = false;
    bool holds_clocks_ = true;
    bool is_tick_due_ = false;
    image::Row last_verb_ = 0;
    TStates last_frame_begun_ = 0;
    TStates last_frame_shown_ = 0;
    TStates last_story_read_ = 0;
    const std::string* running_rule_ = nullptr;
    TStates charged_until_ = 0;
    Timings timings_;
    std::vector<TStates> profile_at_title_;
    int transfers_at_title_ = 0;
};

} // namespace rpgdb::zx
