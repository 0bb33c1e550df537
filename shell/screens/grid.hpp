// The last result, as a grid or a row at a time. Only what is in sight is ever formatted.
#pragma once

#include "shell/screens/pane.hpp"

namespace rpgdb::screens {

class Grid : public Pane {
public:
    explicit Grid(Desk& desk) : desk_(desk) {}

    void prepare() override;
    void draw(Area area) override;
    bool press(const Key& key) override;
    [[nodiscard]] std::string hints() const override;

    /// In the format that the path's ending names. It asks for a path if that is empty.
    void export_rows(const std::string& path);

private:
    /// A result, and where the cursor is in it.
    struct View {
        std::shared_ptr<ResultSet> rows;
        int row = 0;
        int column = 0;
        int top = 0;
        int left = 0;
        /// One row, with a line for each column.
        bool is_record = false;
        /// The column, and whether it descends.
        std::optional<std::pair<int, bool>> order;
    };

    void draw_grid(Area area);
    void draw_record(Area area);
    bool move(const Key& key);
    bool act(const Key& key);
    void edit();
    void set_value(const std::string& rql);
    void follow(const std::string& query);
    void go_back();
    void find();
    void draft_insert();
    [[nodiscard]] storage::Value value() const { return view_.rows->row(view_.row)[view_.column]; }
    [[nodiscard]] const catalog::Type& type() const { return view_.rows->headings()[view_.column].type; }

    Desk& desk_;
    View view_;
    /// The views from which references were followed.
    std::vector<View> trail_;
    std::string sought_;
    /// For the mouse: each value in sight, with its column and row.
    std::vector<std::pair<Area, Point>> shown_;
    int page_ = 1;
};

} // namespace rpgdb::screens
