// The transcript and the prompt; on a wide screen, the map beside them.
#pragma once

#include "shell/screens/completion.hpp"
#include "shell/screens/editor.hpp"
#include "shell/screens/map_view.hpp"
#include "shell/screens/pane.hpp"
#include "shell/screens/recall.hpp"

namespace rpgdb::screens {

/// A line that starts with a dot.
struct DotCommand {
    std::string name;
    std::string help;
    /// Gets the rest of the line.
    std::function<void(const std::string&)> run;
    /// What that may be.
    std::function<Choices()> arguments;
};

class Console : public Pane {
public:
    Console(Desk& desk, std::vector<DotCommand> commands);
    /// What was typed and not run goes into the history.
    ~Console() override;

    void prepare() override;
    void draw(Area area) override;
    bool press(const Key& key) override;
    [[nodiscard]] std::string hints() const override;

    /// As if it had been typed.
    void submit(const std::string& text);
    [[nodiscard]] bool has_draft() const { return !editor_.text().empty(); }

private:
    struct Search {
        std::string text;
        std::size_t found = 0;
        bool failed = false;
    };

    void run_command(const std::string& line);
    void enter();
    void set_aside();
    void show_entry(std::size_t index);
    bool press_in_search(const Key& key);
    void suggest(bool was_asked);
    void cycle(int step);
    void draw_side(Area area);

    Desk& desk_;
    std::vector<DotCommand> commands_;
    Editor editor_;
    Recall recall_;
    /// The entry that the editor shows, or one past the last; and what it held before the first was recalled.
    std::size_t recalled_;
    std::string unfinished_;
    /// The last text that failed, and where.
    std::pair<std::string, Stretch> failure_;
    std::optional<Search> search_;
    Completion completion_;
    int chosen_ = -1;
    bool after_ctrl_x_ = false;
    /// Rows of the transcript that are scrolled out below.
    int back_ = 0;
    int page_ = 1;
    MapView map_;
};

} // namespace rpgdb::screens
