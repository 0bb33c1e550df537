#include "export_zx/linker.hpp"

#include "export_zx/native.hpp"

#include <algorithm>
#include <utility>

namespace rpgdb::zx {

namespace {

constexpr std::size_t far_jump_size = 4;
constexpr std::size_t native_far_jump_size = 10;

} // namespace

Linker::Linker(const Blocks& blocks, const Symbols& symbols)
    : blocks_(blocks), symbols_(symbols), addresses_(blocks.all.size()), is_placed_(blocks.all.size()),
      sizes_(blocks.all.size()) {}

std::vector<std::size_t> Linker::exits_of(const Run& run) const {
    std::vector<std::size_t> exits;
    for (const std::size_t index : run.blocks) {
        const Block& block = blocks_.all[index];
        const auto target = block.code.empty() ? std::nullopt : jump_target(block.code.back());
        if (target && !std::ranges::binary_search(run.blocks, *target)) {
            exits.push_back(*target);
        }
    }
    std::ranges::sort(exits);
    exits.erase(std::unique(exits.begin(), exits.end()), exits.end());
    return exits;
}

/// No less than assemble() gives.
std::size_t Linker::size_of(const Run& run) const {
    const std::size_t far_jump = run.is_native ? native_far_jump_size : far_jump_size;
    std::size_t size = far_jump * exits_of(run).size();
    for (auto index = run.blocks.begin(); index != run.blocks.end(); ++index) {
        size += sizes_[*index];
        if (const auto then = blocks_.all[*index].then; then && (index + 1 == run.blocks.end() || index[1] != *then)) {
            size += std::ranges::binary_search(run.blocks, *then) ? far_jump_size : far_jump;
        }
    }
    return size;
}

Bytes Linker::assemble(const Run& run, std::map<std::size_t, std::size_t>& places) const {
    const std::size_t base = run.is_native ? run.start : 0;
    Bytes code(base);
    const auto jump_far = [&](std::size_t block) {
        if (run.is_native) {
            append_native_far_jump(code, addresses_[block], symbols_);
        } else {
            append(code, opcode_jump_far | addresses_[block] << 8U, far_jump_size);
        }
    };
    for (auto index = run.blocks.begin(); index != run.blocks.end(); ++index) {
        const Block& block = blocks_.all[*index];
        places[*index] = code.size();
        std::vector<image::Decoded> linked = block.code;
        for (image::Decoded& instruction : linked) {
            if (const auto target = jump_target(instruction)) {
                instruction.operands.at(info(instruction.op).operands.size() - 1) = static_cast<int>(places[*target]);
            } else if (is_call(instruction.op)) {
                instruction.operands[0] = static_cast<int>(addresses_[instruction.operands[0]]);
            }
            if (!run.is_native) {
                append_instruction(code, instruction);
            }
        }
        if (run.is_native) {
            append_native(code, linked, symbols_);
        }
        if (!block.then || (index + 1 != run.blocks.end() && index[1] == *block.then)) {
            continue;
        }
        if (!std::ranges::binary_search(run.blocks, *block.then)) {
            jump_far(*block.then);
        } else if (run.is_native) {
            append_native_jump(code, places[*block.then]);
        } else {
            append_instruction(code, {{}, image::Op::jump, {static_cast<int>(places[*block.then])}});
        }
    }
    for (const std::size_t exit : exits_of(run)) {
        places[exit] = code.size();
        jump_far(exit);
    }
    code.erase(code.begin(), code.begin() + static_cast<std::ptrdiff_t>(base));
    return code;
}

void Linker::reserve(Pages& pages, Run run) {
    std::map<std::size_t, std::size_t> places;
    run.start = pages.bytes.size();
    const std::size_t origin = run.is_native ? 0 : run.start;
    pages.add(assemble(run, places));
    for (auto index = run.blocks.begin(); index != run.blocks.end(); ++index) {
        addresses_[*index] = origin + places[*index];
        is_placed_[*index] = true;
        const std::size_t end = index + 1 == run.blocks.end() ? pages.bytes.size() - origin : places[index[1]];
        pages.charge("rule", blocks_.all[*index].owner, end - places[*index], addresses_[*index]);
    }
    runs_.push_back(std::move(run));
}

void Linker::place_native(Pages& pages, std::span<const std::size_t> wanted, std::size_t count) {
    constexpr std::size_t jumps_between_pages = 160;
    Run all{.is_native = true};
    for (const std::size_t index : wanted) {
        Bytes code;
        append_native(code, blocks_.all[index].code, symbols_);
        sizes_[index] = code.size();
        const auto added = all.blocks.insert(std::ranges::upper_bound(all.blocks, index), index);
        if (size_of(all) + (count - 1) * jumps_between_pages > count * image::page_size) {
            all.blocks.erase(added);
            break;
        }
    }
    for (auto next = all.blocks.begin(); next != all.blocks.end() && runs_.size() < count;) {
        Run run{.blocks = {next, all.blocks.end()}, .is_native = true};
        while (size_of(run) > image::page_size) {
            run.blocks.pop_back();
        }
        next += std::ssize(run.blocks);
        pages.start_page();
        reserve(pages, std::move(run));
    }
    native_end_ = runs_.size() * image::page_size;
}

void Linker::place(Pages& pages, std::span<const std::size_t> wanted) {
    // Calls and returns take all code in a native page for Z80 code.
    if (pages.bytes.size() < native_end_) {
        pages.start_page();
    }
    Run run;
    for (const std::size_t index : wanted) {
        if (is_placed_[index]) {
            continue;
        }
        Bytes code;
        for (const image::Decoded& instruction : blocks_.all[index].code) {
            append_instruction(code, instruction);
        }
        sizes_[index] = code.size();
        run.blocks.push_back(index);
        if (size_of(run) > pages.room_in_page()) {
            run.blocks.pop_back();
            reserve(pages, std::exchange(run, {.blocks = {index}}));
            pages.start_page();
        }
    }
    reserve(pages, std::move(run));
}

void Linker::write(Pages& pages) const {
    for (const Run& run : runs_) {
        std::map<std::size_t, std::size_t> places;
        static_cast<void>(assemble(run, places));
        std::ranges::copy(assemble(run, places), pages.bytes.data() + run.start);
    }
}

} // namespace rpgdb::zx
