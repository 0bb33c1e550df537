#include "dbms/image/assembler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

namespace rpgdb::image {

namespace {

bool fits_operand(char letter, int value) {
    const int limit = 1 << (8 * operand_size(letter));
    switch (letter) {
    case 'c':
    case 'j': return value >= -limit / 2 && value < limit / 2;
    case 'w': return value >= -limit / 2 && value < limit;
    default: return value >= 0 && value < limit;
    }
}

} // namespace

const Operand* Instruction::target() const {
    return info(op).operands.ends_with('j') ? &operands.at(info(op).operands.size() - 1) : nullptr;
}

Operand* Instruction::target() {
    return const_cast<Operand*>(std::as_const(*this).target());
}

int Instruction::pops() const {
    const bool takes_arguments = op == Op::say || op == Op::draw_label || op == Op::offer || op == Op::log;
    return info(op).pops + (takes_arguments ? operands[0].offset : 0);
}

bool falls_through(Op op) {
    return op != Op::jump && op != Op::leave && op != Op::fault && op != Op::finish;
}

int instruction_size(Op op) {
    int size = 1;
    for (const char letter : info(op).operands) {
        size += operand_size(letter);
    }
    return size;
}

int Code::size() const {
    int size = 0;
    for (const Line& line : lines) {
        if (const auto* instruction = std::get_if<Instruction>(&line)) {
            size += instruction_size(instruction->op);
        }
    }
    return size;
}

std::vector<int> Code::stack_depths() const {
    std::map<Symbol, std::size_t> labels;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (const auto* label = std::get_if<Symbol>(&lines[i])) {
            labels[*label] = i;
        }
    }
    std::vector<int> depths(lines.size(), -1);
    std::vector<std::pair<std::size_t, int>> paths{{0, 0}};
    while (!paths.empty()) {
        const auto [at, depth] = paths.back();
        paths.pop_back();
        if (at == lines.size() || (depths[at] >= 0 && depths[at] != depth)) {
            throw std::logic_error("code runs off its end, or two paths through it disagree about the stack");
        }
        if (std::exchange(depths[at], depth) >= 0) {
            continue;
        }
        const auto* instruction = std::get_if<Instruction>(&lines[at]);
        if (instruction == nullptr) {
            paths.emplace_back(at + 1, depth);
            continue;
        }
        if (depth < instruction->pops() || (instruction->op == Op::leave && depth != 0)) {
            throw std::logic_error(fmt::format("{} finds {} values on the stack", info(instruction->op).name, depth));
        }
        const int after = depth - instruction->pops() + info(instruction->op).pushes;
        if (const Operand* target = instruction->target()) {
            paths.emplace_back(labels.at(target->symbol), after);
        }
        if (falls_through(instruction->op)) {
            paths.emplace_back(at + 1, after);
        }
    }
    return depths;
}

Symbol Assembler::symbol() {
    values_.emplace_back();
    return static_cast<Symbol>(values_.size() - 1);
}

void Assembler::define(Symbol symbol, std::uint32_t value) {
    values_.at(static_cast<std::size_t>(symbol)) = value;
}

std::uint32_t Assembler::value(Operand operand) const {
    const auto& base = values_.at(static_cast<std::size_t>(operand.symbol));
    if (!base) {
        throw std::logic_error("a symbol is used but never defined");
    }
    return *base + operand.offset;
}

int Assembler::rule(std::string name) {
    rules_.push_back(std::move(name));
    return static_cast<int>(rules_.size());
}

Symbol Assembler::add_routine(std::string name, Code code, Symbol at) {
    routines_.push_back({std::move(name), std::move(code), at == Symbol::none ? symbol() : at});
    return routines_.back().start;
}

Symbol Assembler::add_data(Bytes bytes, Symbol at) {
    return data_.emplace_back(at == Symbol::none ? symbol() : at, std::move(bytes)).first;
}

void Assembler::define_labels(const Code& code, std::uint32_t address) {
    for (const Code::Line& line : code.lines) {
        if (const auto* instruction = std::get_if<Instruction>(&line)) {
            address += instruction_size(instruction->op);
        } else {
            define(std::get<Symbol>(line), address);
        }
    }
}

void Assembler::encode(const NamedCode& routine, Bytes& pages) const {
    std::uint32_t at = value(routine.start);
    for (const Code::Line& line : routine.code.lines) {
        const auto* instruction = std::get_if<Instruction>(&line);
        if (instruction == nullptr) {
            continue;
        }
        const std::uint32_t end = at + instruction_size(instruction->op);
        pages[at++] = opcode_byte(instruction->op);
        const Operand* operand = instruction->operands.data();
        for (const char letter : info(instruction->op).operands) {
            const auto number = static_cast<int>(value(*operand++) - (letter == 'j' ? end : 0));
            if (!fits_operand(letter, number)) {
                throw std::logic_error(
                    fmt::format("{}: {} does not fit {}", routine.name, number, info(instruction->op).name));
            }
            for (int byte = 0; byte < operand_size(letter); ++byte) {
                pages[at++] = static_cast<std::uint8_t>(number >> (8 * byte));
            }
        }
    }
}

void Assembler::link(Image& image) {
    std::vector<std::size_t> used;
    image.routines.clear();
    for (const NamedCode& routine : routines_) {
        const int size = routine.code.size();
        if (std::cmp_greater(size, page_size)) {
            throw std::logic_error(routine.name + " is larger than a page");
        }
        auto page = std::ranges::find_if(used, [&](std::size_t bytes) { return bytes + size <= page_size; });
        if (page == used.end()) {
            page = used.insert(page, 0);
        }
        const auto start = static_cast<std::uint32_t>((page - used.begin()) * page_size + *page);
        *page += size;
        define(routine.start, start);
        define_labels(routine.code, start);
        image.routines.push_back({routine.name, FarAddress{start}, size});
        int offset = 0;
        int rule = 0;
        for (const Code::Line& line : routine.code.lines) {
            if (const auto* instruction = std::get_if<Instruction>(&line)) {
                if (instruction->rule != 0 && instruction->rule != rule) {
                    rule = instruction->rule;
                    image.routines.back().rules[offset] = rules_.at(rule - 1);
                }
                offset += instruction_size(instruction->op);
            }
        }
    }
    image.pages.assign(used.empty() ? 0 : (used.size() - 1) * page_size + used.back(), 0);
    for (const auto& [start, bytes] : data_) {
        image.pages.resize(image.pages.size() + image.pages.size() % 2);
        define(start, static_cast<std::uint32_t>(image.pages.size()));
        image.pages.insert(image.pages.end(), bytes.begin(), bytes.end());
    }
    for (const NamedCode& routine : routines_) {
        encode(routine, image.pages);
    }
}

} // namespace rpgdb::image
