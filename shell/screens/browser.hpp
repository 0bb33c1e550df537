// A world's definitions, each with its text, what uses it and what it uses.
#pragma once

#include "shell/screens/dialog.hpp"
#include "shell/screens/shelf.hpp"

namespace rpgdb::screens {

class Browser : public Shelf {
public:
    explicit Browser(Desk& desk) : Shelf(desk) {}

    void prepare() override;
    bool press(const Key& key) override;
    [[nodiscard]] std::string hints() const override;

    void open(const std::string& name);
    [[nodiscard]] Choices names() const;
    /// The statement that replaces a definition, as the user's editor leaves it; nothing if it was left alone.
    [[nodiscard]] std::optional<std::string> edit(const std::string& name) const;

    /// Runs a statement as if it had been typed.
    std::function<void(const std::string&)> submit;

private:
    [[nodiscard]] std::vector<Line> page(const Entry& entry, int width) override;
    [[nodiscard]] const catalog::Definition& definition_of(const Entry& entry) const;

    std::uint64_t edition_ = 0;
};

} // namespace rpgdb::screens
