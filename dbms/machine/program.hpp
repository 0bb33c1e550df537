// An image made ready to run. It never changes, so any number of machines and threads may share one.
#pragma once

#include "dbms/image/image.hpp"
#include "dbms/image/opcode.hpp"

#include <unordered_map>

namespace rpgdb::machine {

/// An instruction, decoded once. Jumps and calls hold an index of Program::steps().
struct Step {
    image::Op op{};
    int a = 0;
    int b = 0;
    int c = 0;
};

class Program {
public:
    explicit Program(image::Image image);

    [[nodiscard]] const image::Image& image() const { return image_; }
    [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
    [[nodiscard]] int step_at(image::FarAddress address) const { return indices_.at(address); }

    /// The opcodes of these names. `place` is y * 256 + x.
    [[nodiscard]] image::Row next_in_cell(image::Row zone, int place, image::Row after) const;
    [[nodiscard]] image::Row next_in_zone(image::Row zone, image::Row after) const;

private:
    image::Image image_;
    std::vector<Step> steps_;
    std::unordered_map<image::FarAddress, int> indices_;
    /// For each zone, its encounters as (place, row), sorted.
    std::vector<std::vector<std::pair<int, image::Row>>> by_cell_;
};

} // namespace rpgdb::machine
