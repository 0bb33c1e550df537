// What the panes share: the world, its history, the last result, and the record of what was run.
#pragma once

#include "dbms/session/history.hpp"
#include "shell/screens/places.hpp"
#include "shell/screens/syntax.hpp"
#include "shell/screens/terminal.hpp"

#include <atomic>

namespace rpgdb::screens {

/// In the order of their function keys.
enum class Tab : std::uint8_t { help, console, rows, browse, map, play };

/// What errors call the text that was typed.
inline constexpr std::string_view typed_source = "console";

struct Record {
    Line line;
    /// A row of a table is cut at the edge, and anything else is wrapped.
    bool is_table = false;
};

class Desk {
public:
    Desk(std::string world_path, std::unique_ptr<session::Session> opened, Terminal& screen);

    [[nodiscard]] session::Session& session() { return *session_; }
    [[nodiscard]] query::World& world() { return session_->world(); }
    [[nodiscard]] catalog::Catalog& catalog() { return world().catalog(); }
    [[nodiscard]] storage::Atlas& atlas() { return world().atlas(); }
    [[nodiscard]] const session::History& history() const { return *history_; }

    /// Grows whenever the world has changed.
    [[nodiscard]] std::uint64_t edition() const { return edition_; }
    /// The same, but painting the map leaves it alone.
    [[nodiscard]] std::uint64_t rows_edition() const { return edition_ - paintings_; }
    /// A pane's edit is on the screen, and not yet on the disk.
    [[nodiscard]] bool is_saving() const { return is_saving_; }
    /// Takes in what another program has changed, but looks only once a second.
    void look_now_and_then();

    /// As one transaction and one step of undo, all told in the transcript. Throws Error, which is told there too.
    void run(const std::string& rql);
    /// The same for a file, whose text is not told.
    void run_file(const std::string& file);
    /// The same for a pane's edit, which is shown in the notice as well.
    void change(const std::string& rql);
    /// Makes a query's rows the result, and tells nobody.
    void select(const std::string& rql);
    /// A quick query, which leaves no trace.
    [[nodiscard]] query::Result ask(const std::string& rql) { return session_->query(rql); }
    void undo();
    void redo();

    /// Shows progress, and lets Ctrl-C interrupt.
    void attend(const std::function<void()>& work);

    /// In the transcript, and in the notice unless that is in sight.
    void tell(const Line& line);
    void tell_done(const std::string& what) { tell({{"✓ ", theme::good}, {what}}); }
    void log(Line line, bool is_table = false);
    [[nodiscard]] const std::deque<Record>& transcript() const { return transcript_; }
    void clear_transcript() { transcript_.clear(); }

    const std::string path;
    Terminal& terminal;
    Tab tab = Tab::console;
    /// Stands in place of the hints until the next key.
    std::vector<Line> notice;

    /// Null before the first query.
    std::shared_ptr<ResultSet> result;
    Places lit;
    /// Requests from one pane to another: a text for the console, a cell for the map, and one to play from.
    std::optional<std::string> draft;
    std::optional<std::string> sought_cell;
    std::optional<std::string> start_cell;

    /// Draws the whole screen but does not show it, for a dialog to stand on.
    std::function<void()> draw;
    /// Is called before RQL that names a play. table is run.
    std::function<void()> before_play_query;
    /// Is called before the world is written.
    std::function<void()> before_change;

private:
    struct Outcome {
        std::vector<std::shared_ptr<ResultSet>> results;
        session::Changes changes;
        std::chrono::duration<double, std::milli> taken{};
    };

    /// A write finds out by itself whether a folder has changed, so only an idle look need scan it.
    void look_for_changes(bool is_idle);
    void adopt(std::unique_ptr<session::Session> opened);
    Outcome execute(const catalog::SourcePtr& source);
    void report(const Outcome& outcome, const Source& source);
    void travel(bool back);
    void log_statement(const std::string& rql, Stretch fault = {});
    void log_result(ResultSet& rows, bool is_last);
    /// Changes with the times of a folder's files, or when another file takes the place of the world's.
    [[nodiscard]] std::size_t stamp() const;

    std::unique_ptr<session::Session> session_;
    std::optional<session::History> history_;
    std::uint64_t edition_ = 1;
    std::uint64_t paintings_ = 0;
    bool is_saving_ = false;
    bool is_folder_ = false;
    std::size_t stamp_ = 0;
    std::chrono::steady_clock::time_point next_look_;
    std::atomic<std::size_t> rows_so_far_ = 0;
    std::vector<std::string> remarks_;
    std::deque<Record> transcript_;
};

/// The message and the hint, after the place unless that is in the typed text.
[[nodiscard]] std::vector<Line> error_lines(const Error& error);

} // namespace rpgdb::screens
