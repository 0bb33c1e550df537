// The manual, a section a page. It is docs/ itself, built into the program.
#pragma once

#include "shell/screens/shelf.hpp"

namespace rpgdb::screens {

class Help : public Shelf {
public:
    explicit Help(Desk& desk);

    bool press(const Key& key) override;
    [[nodiscard]] std::string hints() const override;

    /// At the section that has most to say of it.
    void open(const std::string& topic) { search(topic); }
    /// At the section of that title, with all the others listed.
    void turn_to(const std::string& title);

private:
    [[nodiscard]] std::vector<Line> page(const Entry& entry, int width) override;
};

} // namespace rpgdb::screens
