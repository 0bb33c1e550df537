// `rpgdb play` on a terminal: the play pane alone.
#include "shell/screens/frame.hpp"
#include "shell/screens/play_pane.hpp"

namespace rpgdb::screens {
namespace {

class Player : public Frame {
public:
    Player(Desk& desk, PlayPane& pane) : Frame(desk), desk_(desk), pane_(pane) {}

private:
    Pane& pane() override { return pane_; }

    void draw_bars(Area top, Area bottom) override {
        desk_.terminal.write(top.inset(1), {{title_, theme::bar_key}});
        desk_.terminal.write(bottom.inset(1), hint_line("Ctrl-D:quit", bottom.width, theme::bar_key, theme::bar));
    }

    bool intercept(const Key& key) override {
        if (key.code == ctrl('d') || key.code == ctrl('c')) {
            throw Closed();
        }
        if (key.code == Key::idle) {
            desk_.look_now_and_then();
        }
        return false;
    }

    void fall_back(const Key& key) override {
        if (key.code == '?') {
            desk_.notice.push_back(
                hint_line("Tab:type a command|Bksp:step back|PgUp:earlier story|R:restart|D:other dice|T:party|S:setup|"
                          "N:no setup|W:watch|X:unwatch|O:record|V:dots or blocks|P:pause the clock",
                          1000));
        }
    }

    Desk& desk_;
    PlayPane& pane_;
    std::string title_ = pane_.play().image().title;
};

} // namespace

void run_play(const std::string& path, std::uint64_t seed, const GameMaker& make,
              const std::function<void(session::Session&, session::Game&)>& finish) {
    auto opened = std::make_unique<session::Session>(path);
    std::optional<Terminal> terminal(std::in_place);
    Desk desk(path, std::move(opened), *terminal);
    desk.tab = Tab::play;
    PlayPane pane(desk, make, seed);
    Player(desk, pane).run();
    session::Game& game = pane.play().game();
    terminal.reset();
    finish(desk.session(), game);
}

} // namespace rpgdb::screens
