#include "export_zx/emulator/player.hpp"

#include "export_zx/letters.hpp"
#include "grammar/diagnostic.hpp"

#include <algorithm>

namespace rpgdb::zx {

using machine::Awaiting;
using machine::Input;

Player::Player(ByteSpan disk, Boot boot, Model model)
    : spectrum_(model), drive_(spectrum_, disk), notes_(read_host_notes(drive_.files())) {
    watch("title_wait", [this] { is_at_title_ = true; });
    watch("title_left", [this] { is_at_title_ = false; });
    watch_text();
    watch_view();
    watch_menus();
    drive_.boot();
    settle();
    timings_.boot = spectrum_.time();
    if (boot == Boot::into_game) {
        answer(' ');
    }
    timings_ = {timings_.boot};
    profile_at_title_ = spectrum_.profile();
    transfers_at_title_ = drive_.transfers();
}

void Player::watch(std::string_view label, std::function<void()> listener) {
    spectrum_.watch(symbols()[label], std::move(listener));
}

void Player::watch_text() {
    watch("phrase_print", [this] { letters_.clear(); });
    watch("letter_put", [this] { append(letters_, spectrum_.get(Register::af) / 256); });
    watch("line_fed", [this] { letters_.push_back('\n'); });
    watch("offer_spelt", [this] { options_.push_back(to_utf8(letters_)); });
    watch("story_spelt", [this] {
        story_.push_back(to_utf8(letters_));
        timings_.letters += letters_.size();
    });
    watch("fault_said", [this] { fault_ = story_.empty() ? "" : story_.back(); });
}

void Player::watch_view() {
    watch("frame_begun", [this] { pictures_.clear(); });
    watch("frame_shown", [this] { last_frame_shown_ = spectrum_.time(); });
    watch("picture_chosen", [this, x = symbols()["picture_x"], y = symbols()["picture_y"]] {
        pictures_.push_back({static_cast<std::int16_t>(spectrum_.get(Register::hl)),
                             static_cast<std::int16_t>(spectrum_.peek_word(x)),
                             static_cast<std::int16_t>(spectrum_.peek_word(y))});
    });
}

void Player::watch_menus() {
    watch("offer_list", [this] {
        if (variable("menu_count") == 0) {
            offers_.clear();
            options_.clear();
        }
        const int list = spectrum_.peek_word(spectrum_.get(Register::bc));
        const int row = spectrum_.peek_word(variable("phrase_end"));
        offers_.push_back({{}, static_cast<std::uint16_t>(list), static_cast<image::Row>(row)});
    });
}

Bytes Player::state() const {
    return spectrum_.peek(image::ram_base, variable("game_state_size"));
}

Wait Player::wait() const {
    return is_at_title_ ? Wait::start : static_cast<Wait>(spectrum_.peek(symbols()["awaiting"]));
}

void Player::settle() {
    constexpr TStates patience = 1200 * one_second;
    const TStates start = spectrum_.time();
    do {
        spectrum_.run_frame();
        if (spectrum_.time() - start > patience) {
            throw Crash("the game has not asked for a key in twenty minutes of its time");
        }
    } while (!is_at_title_ && !spectrum_.is_halted());
}

void Player::tap(char key) {
    const TStates pressed = spectrum_.time();
    const int transfers = drive_.transfers();
    const bool is_command = wait() == Wait::command;
    spectrum_.press(key);
    spectrum_.run_frame();
    spectrum_.release_keys();
    settle();
    // A call of TR-DOS may have hidden the release from the runtime.
    spectrum_.run_frame();
    if (is_command && last_frame_shown_ > pressed) {
        (transfers == drive_.transfers() ? timings_.views : timings_.views_with_disk)
            .push_back(last_frame_shown_ - pressed);
    }
}

char Player::key_of(int verb) const {
    const Bytes verbs = spectrum_.peek(symbols()["game_verbs"], 128);
    // From the top, so that a letter is preferred to a cursor key.
    const auto found = std::find(verbs.rbegin(), verbs.rend(), verb);
    if (found == verbs.rend()) {
        throw Error("the verb '" + image().verbs.at(verb - 1).id + "' has no key on the Spectrum",
                    "give it a hotkey in the table `verbs`");
    }
    return static_cast<char>(verbs.rend() - found - 1);
}

void Player::give(Input input) {
    if (!accepts(input)) {
        throw std::invalid_argument("the game does not wait for this input");
    }
    fault_.reset();
    switch (input.kind) {
    case Input::Kind::command: answer(key_of(input.value)); break;
    case Input::Kind::tick: throw std::invalid_argument("this runtime has no clock");
    case Input::Kind::cancel: answer('0'); break;
    case Input::Kind::pick:
        for (const int page = symbols()["menu_page_size"]; input.value > page; input.value -= page) {
            answer(' ');
        }
        answer(static_cast<char>('0' + input.value));
        break;
    case Input::Kind::number:
        for (const char digit : std::to_string(input.value)) {
            tap(digit);
        }
        answer('\n');
        break;
    }
}

void Player::answer(char key) {
    for (tap(key); wait() == Wait::more;) {
        tap(' ');
    }
    switch (wait()) {
    case Wait::command: question_ = {Awaiting::command, 1, static_cast<int>(image().verbs.size())}; break;
    case Wait::pick:
        question_ = {Awaiting::pick, 1, static_cast<int>(offers_.size()), offers_,
                     spectrum_.peek(symbols()["menu_can_cancel"]) != 0};
        break;
    case Wait::number: question_ = {Awaiting::number, variable("ask_low"), variable("ask_high")}; break;
    case Wait::restart: question_ = {}; break;
    default: throw Crash("the game has stopped, since it cannot read its files");
    }
}

Timings Player::timings() const {
    Timings timings = timings_;
    timings.disk_reads = drive_.transfers() - transfers_at_title_;
    std::vector<TStates> profile = spectrum_.profile();
    std::ranges::transform(profile, profile_at_title_, profile.begin(), std::minus{});
    timings.by_part = time_by_part(profile, symbols());
    return timings;
}

} // namespace rpgdb::zx
