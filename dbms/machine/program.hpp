// An image made ready to run. It never changes, so any number of machines and threads may share one.
#pragma once

#include "dbms/machine/translate.hpp"

namespace rpgdb::machine {

class Program {
public:
    /// Its machines can have no larger audience than `most`.
    explicit Program(image::Image image, Audience most = Audience::viewer);

    [[nodiscard]] const image::Image& image() const { return image_; }
    [[nodiscard]] const std::vector<Step>& steps() const { return code_.steps; }
    [[nodiscard]] int step_at(image::FarAddress address) const { return code_.entries.at(address); }
    [[nodiscard]] const std::vector<int>& arguments() const { return code_.arguments; }
    [[nodiscard]] const image::Bytes& memory() const { return code_.memory; }
    [[nodiscard]] std::size_t stack_size() const { return code_.stack_size; }

    /// The opcodes of these names. `place` is y * 256 + x.
    [[nodiscard]] image::Row next_in_cell(image::Row zone, int place, image::Row after) const;
    [[nodiscard]] image::Row next_in_zone(image::Row zone, image::Row after) const;

private:
    image::Image image_;
    Translation code_;
    /// For each zone, its encounters as (place, row), sorted.
    std::vector<std::vector<std::pair<int, image::Row>>> by_cell_;
};

} // namespace rpgdb::machine
