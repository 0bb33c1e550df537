// Keys, the mouse and the clock, as inputs of the game.
#include "shell/screens/play_pane.hpp"

#include "grammar/text.hpp"
#include "shell/screens/dialog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rpgdb::screens {
namespace {

using namespace std::chrono_literals;
using machine::Awaiting;
using machine::Input;

constexpr auto beat_length = 250ms;

image::Pad pad_of(const Key& key) {
    switch (key.code) {
    case Key::up: return image::Pad::up;
    case Key::down: return image::Pad::down;
    case Key::left: return image::Pad::left;
    case Key::right: return image::Pad::right;
    case '0': return image::Pad::fire;
    default: return image::Pad::none;
    }
}

/// The letter that shares a key with it on a Russian keyboard, since a Spectrum has no layouts.
char32_t latin_twin(char32_t letter) {
    const std::size_t place = std::u32string_view(U"йцукенгшщзфывапролдячсмить").find(letter);
    return place == std::u32string_view::npos ? letter : U"qwertyuiopasdfghjklzxcvbnm"[place];
}

bool is_typing(const machine::Question& question) {
    return question.awaiting == Awaiting::number || question.is_typed;
}

} // namespace

bool PlayPane::is_running() const {
    return play_ && !is_paused_ && play_->accepts({Input::Kind::tick});
}

std::optional<std::chrono::milliseconds> PlayPane::patience() const {
    if (play_ && !watches_.empty() && watched_version_ != play_->version()) {
        return 10ms;
    }
    const bool is_animated = play_ && play_->scene().frame.is_animated;
    const Clock::time_point due = std::min(is_running() ? next_tick_ : Clock::time_point::max(),
                                           is_animated ? next_beat_ : Clock::time_point::max());
    return due == Clock::time_point::max()
               ? std::nullopt
               : std::optional(std::max(std::chrono::ceil<std::chrono::milliseconds>(due - Clock::now()), 0ms));
}

void PlayPane::keep_time() {
    const Clock::time_point now = Clock::now();
    // The clock stands still in a menu and while another pane is in sight.
    if (!is_running() || now > next_tick_ + 1s) {
        next_tick_ = now + 1s;
    } else if (now >= next_tick_) {
        next_tick_ += 1s;
        play_->give({Input::Kind::tick});
    }
    if (now >= next_beat_ && play_->scene().frame.is_animated) {
        next_beat_ = now + beat_length;
        play_->animate();
    }
}

void PlayPane::type_command() {
    const auto verbs = [&](const std::string& typed) {
        Choices choices;
        for (const image::Verb& verb : play_->image().verbs) {
            if (play_->awaiting() == Awaiting::command && verb.id.starts_with(typed)) {
                choices.push_back({verb.id, verb.key > ' ' ? std::string(1, verb.key) : ""});
            }
        }
        return choices;
    };
    if (const auto line = prompt(desk_, {.label = "Command", .choices = verbs})) {
        desk_.attend([&] { play_script(*line); });
    }
}

bool PlayPane::command(const Key& key) {
    const std::vector<image::Verb>& verbs = play_->image().verbs;
    const char32_t hotkey = key.code == Key::enter ? '\n' : latin_twin(key.code);
    auto verb = std::find_if(verbs.begin(), verbs.end(), [&](const image::Verb& each) {
        return each.key != 0 && static_cast<char32_t>(each.key) == hotkey;
    });
    if (const image::Pad pad = pad_of(key); verb == verbs.end() && pad != image::Pad::none) {
        verb = std::find_if(verbs.begin(), verbs.end(), [&](const image::Verb& each) { return each.pad == pad; });
    }
    if (verb != verbs.end()) {
        play_->give({Input::Kind::command, static_cast<int>(verb - verbs.begin()) + 1});
    } else if (key.code == Key::enter) {
        type_command();
    }
    return verb != verbs.end() || key.is_letter();
}

bool PlayPane::choose(const Key& key) {
    const int count = static_cast<int>(play_->question().menu.size());
    Input input{Input::Kind::pick, option_ + 1};
    if (key.code == '0' || key.code == Key::escape) {
        input.kind = Input::Kind::cancel;
    } else if (key.code >= '1' && key.code <= '9') {
        input.value = static_cast<int>(key.code - '0');
    } else if (key.code != Key::enter && key.code != ' ') {
        const int step = key.code == Key::left    ? -1
                         : key.code == Key::right ? 1
                         : key.code == Key::up    ? -menu_columns_
                         : key.code == Key::down  ? menu_columns_
                                                  : 0;
        option_ = std::max(std::min(option_ + step, count - 1), 0);
        return step != 0 || key.is_letter();
    }
    const bool is_taken = play_->accepts(input);
    if (is_taken) {
        option_ = 0;
        play_->give(input);
    }
    return is_taken;
}

bool PlayPane::type(const Key& key) {
    constexpr std::size_t longest_answer = 60;
    const machine::Question& question = play_->question();
    if (key.code == Key::enter || (key.code == Key::escape && question.is_typed)) {
        const std::string answer = std::exchange(typed_, "");
        if (question.is_typed || !answer.empty()) {
            play_script(question.is_typed ? "type " + (key.code == Key::enter ? answer : "") : answer);
        } else {
            play_->give({Input::Kind::number, question.low});
        }
    } else if (key.code == Key::backspace && !typed_.empty()) {
        drop_last_letter(typed_);
    } else if (key.is_letter()) {
        if (typed_.size() < longest_answer &&
            (question.is_typed || (key.code >= '0' && key.code <= '9') || key.code == '-')) {
            text::append_letter(typed_, key.code);
        }
    } else {
        return false;
    }
    return true;
}

/// In the view, the mouse plays the verbs `point` and `click`, if the world has them.
bool PlayPane::use_mouse(const Key& key) {
    for (const auto& [area, option] : buttons_) {
        if (key.code == Key::press && area.holds(key.at) && play_->awaiting() == Awaiting::pick) {
            option_ = option;
            return choose({Key::enter});
        }
    }
    const auto can = [&](std::string_view id) {
        const std::vector<image::Verb>& verbs = play_->image().verbs;
        return play_->awaiting() == Awaiting::command &&
               std::any_of(verbs.begin(), verbs.end(), [&](const image::Verb& each) { return each.id == id; });
    };
    if (view_.holds(key.at) && key.code != Key::release && can("point")) {
        play_script(fmt::format("point {} {}", (2 * (key.at.x - view_.x) + 1) * image::view_width / (2 * view_.width),
                                (2 * (key.at.y - view_.y) + 1) * image::view_height / (2 * view_.height)));
        if (key.code == Key::press && can("click")) {
            play_script("click");
        }
    }
    return true;
}

bool PlayPane::press(const Key& key) {
    if (!play_) {
        return use_tool(key);
    }
    keep_time();
    if (key.code == Key::idle) {
        evaluate_watches();
        return true;
    }
    if (scroll_back(key, story_back_, 3)) {
        return true;
    }
    story_back_ = 0;
    if (key.is_mouse()) {
        return use_mouse(key);
    }
    if (is_typing(play_->question()) && type(key)) {
        return true;
    }
    if (key.code == Key::backspace) {
        is_paused_ = play_->image().is_real_time;
        option_ = 0;
        return play_->step_back();
    }
    if (key.code == ':' || key.code == Key::tab) {
        type_command();
        return true;
    }
    if (use_tool(key) || key.code == '?') {
        return key.code != '?';
    }
    is_paused_ = is_paused_ && !key.is_letter() && pad_of(key) == image::Pad::none;
    switch (play_->awaiting()) {
    case Awaiting::command: return command(key);
    case Awaiting::pick: return choose(key);
    default: return key.is_letter();
    }
}

} // namespace rpgdb::screens
