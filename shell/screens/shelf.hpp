// A list on the left, and the page of its chosen entry on the right: the browser and the help.
#pragma once

#include "shell/screens/pane.hpp"

namespace rpgdb::screens {

class Shelf : public Pane {
public:
    void draw(Area area) override;
    bool press(const Key& key) override;

protected:
    struct Entry {
        std::string group;
        std::string name;
        /// What a search looks in, beside the name.
        std::string text;
    };

    explicit Shelf(Desk& desk) : desk_(desk) {}

    /// Those of a group come together. The chosen one stays so, if it is still there.
    void stock(std::vector<Entry> entries);
    /// Keeps the entries that have the text, and chooses the likeliest. Throws Error if there is none.
    void search(const std::string& text);
    /// Null if there are no entries.
    [[nodiscard]] const Entry* chosen() const { return shown_.empty() ? nullptr : &entries_[shown_[place_]]; }
    [[nodiscard]] virtual std::vector<Line> page(const Entry& entry, int width) = 0;

    [[nodiscard]] Desk& desk() const { return desk_; }

private:
    void draw_list(Area area);
    void narrow();

    Desk& desk_;
    std::vector<Entry> entries_;
    std::string sought_;
    /// Indexes into entries_.
    std::vector<int> shown_;
    int place_ = 0;
    int list_top_ = 0;
    int page_top_ = 0;
    Area page_area_;
    /// The page, and the entry and the width that it was made for.
    std::vector<Line> page_;
    std::optional<std::pair<int, int>> paged_;
    std::vector<std::pair<Area, int>> buttons_;
};

} // namespace rpgdb::screens
