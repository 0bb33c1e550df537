#include "export_zx/linker.hpp"

#include "dbms/image/assembler.hpp"
#include "export_zx/native.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace rpgdb::zx {

namespace {

constexpr std::size_t near_jump_size = 3;
constexpr std::size_t far_jump_size = 4;
constexpr std::size_t native_exit_size = 6;

std::size_t bytecode_size(const Block& block) {
    std::size_t size = 0;
    for (const image::Decoded& instruction : block.code) {
        size += image::instruction_size(instruction.op);
    }
    return size;
}

} // namespace

bool Linker::Run::has(std::size_t block) const {
    return std::ranges::binary_search(blocks, block);
}

Linker::Linker(const Blocks& blocks, const Symbols& symbols)
    : blocks_(blocks), symbols_(symbols), addresses_(blocks.all.size()), is_placed_(blocks.all.size()),
      is_native_(blocks.all.size()), is_entry_(blocks.all.size()), sizes_(blocks.all.size()) {
    is_entry_[blocks.start] = is_entry_[blocks.resume] = true;
    for (const Block& block : blocks.all) {
        for (const image::Decoded& instruction : block.code) {
            if (is_call(instruction.op)) {
                is_entry_[instruction.operands[0]] = true;
            }
        }
    }
}

std::size_t Linker::entry_of(std::size_t block) const {
    return addresses_[block] - (is_native_[block] ? native_entry_size : 0);
}

std::vector<std::size_t> Linker::exits_of(const Run& run) const {
    std::vector<std::size_t> exits;
    for (const std::size_t index : run.blocks) {
        const Block& block = blocks_.all[index];
        const auto target = block.code.empty() ? std::nullopt : jump_target(block.code.back());
        if (target && !run.has(*target)) {
            exits.push_back(*target);
        }
    }
    std::ranges::sort(exits);
    exits.erase(std::unique(exits.begin(), exits.end()), exits.end());
    return exits;
}

std::optional<std::size_t> Linker::jump_after(const Run& run, std::size_t place) const {
    const auto then = blocks_.all[run.blocks[place]].then;
    const bool follows = place + 1 < run.blocks.size() && run.blocks[place + 1] == then &&
                         !(run.is_native && is_entry_[run.blocks[place + 1]]);
    return follows ? std::nullopt : then;
}

/// No less than assemble() gives.
std::size_t Linker::size_of(const Run& run) const {
    const std::size_t exit_size = run.is_native ? native_exit_size : far_jump_size;
    std::size_t size = exit_size * exits_of(run).size();
    for (std::size_t place = 0; place < run.blocks.size(); ++place) {
        size += sizes_[run.blocks[place]];
        if (const auto then = jump_after(run, place)) {
            size += run.has(*then) ? near_jump_size : exit_size;
        }
    }
    return size;
}

void Linker::append_block(Bytes& code, const Run& run, std::size_t block, Places& places) const {
    const auto target = [&](image::Op op, std::size_t other) {
        return is_call(op) ? Target{entry_of(other), is_native_[other]} : Target{places[other], run.is_native};
    };
    if (run.is_native && is_entry_[block]) {
        append_native_entry(code);
    }
    places[block] = code.size();
    if (run.is_native) {
        append_native(code, blocks_.all[block].code, symbols_, target);
        return;
    }
    for (image::Decoded instruction : blocks_.all[block].code) {
        if (int* other = code_operand(instruction)) {
            *other = static_cast<int>(target(instruction.op, *other).far_address);
        }
        append_instruction(code, instruction);
    }
}

void Linker::append_jump(Bytes& code, const Run& run, std::size_t block, Places& places) const {
    if (run.is_native) {
        append_native_jump(code, {addresses_[block], is_native_[block]}, symbols_);
    } else if (run.has(block)) {
        append_instruction(code, {{}, image::Op::jump, {static_cast<int>(places[block])}});
    } else if (is_native_[block]) {
        code.push_back(opcode_jump_native);
        append(code, native_address + addresses_[block], 2);
    } else {
        code.push_back(opcode_jump_far);
        append(code, addresses_[block], 3);
    }
}

/// Places count from the run's start, which for Z80 code is 0.
Bytes Linker::assemble(const Run& run, Places& places) const {
    Bytes code;
    for (std::size_t place = 0; place < run.blocks.size(); ++place) {
        append_block(code, run, run.blocks[place], places);
        if (const auto then = jump_after(run, place)) {
            append_jump(code, run, *then, places);
        }
    }
    for (const std::size_t exit : exits_of(run)) {
        places[exit] = code.size();
        append_jump(code, run, exit, places);
    }
    return code;
}

void Linker::reserve(Pages& pages, Run run) {
    Places places;
    const Bytes code = assemble(run, places);
    run.start = pages.add(code);
    for (std::size_t place = 0, start = 0; place < run.blocks.size(); ++place) {
        const std::size_t block = run.blocks[place];
        addresses_[block] = run.start + places[block];
        is_placed_[block] = true;
        const std::size_t end = place + 1 == run.blocks.size() ? code.size() : places[run.blocks[place + 1]];
        pages.charge("rule", blocks_.all[block].owner, end - std::exchange(start, end), addresses_[block]);
    }
    runs_.push_back(std::move(run));
}

void Linker::place_native(Pages& pages, std::span<const std::size_t> wanted, std::size_t room) {
    std::vector<std::size_t> able;
    for (const std::size_t block : wanted) {
        if (able.size() < room && can_be_native(blocks_.all[block])) {
            Bytes code;
            Places places;
            append_block(code, {.is_native = true}, block, places);
            sizes_[block] = code.size();
            able.push_back(block);
        }
    }
    const auto run_of = [&](std::size_t count) {
        Run run{.blocks = {able.begin(), able.begin() + static_cast<std::ptrdiff_t>(count)}, .is_native = true};
        std::ranges::sort(run.blocks);
        return run;
    };
    std::size_t count = 0;
    for (std::size_t step = std::bit_floor(able.size()); step > 0; step /= 2) {
        count += count + step <= able.size() && size_of(run_of(count + step)) <= room ? step : 0;
    }
    for (std::size_t place = 0; place < count; ++place) {
        is_native_[able[place]] = true;
    }
    reserve(pages, run_of(count));
}

void Linker::place(Pages& pages, std::span<const std::size_t> wanted) {
    Run run;
    for (const std::size_t index : wanted) {
        if (is_placed_[index]) {
            continue;
        }
        sizes_[index] = bytecode_size(blocks_.all[index]);
        run.blocks.push_back(index);
        if (size_of(run) > pages.room_in_page()) {
            run.blocks.pop_back();
            reserve(pages, std::exchange(run, {.blocks = {index}}));
            pages.start_page();
        }
    }
    reserve(pages, std::move(run));
}

std::size_t Linker::size_of(std::size_t block) const {
    return is_placed_[block] ? 0 : bytecode_size(blocks_.all[block]) + near_jump_size;
}

void Linker::write(Pages& pages) const {
    for (const Run& run : runs_) {
        Places places;
        static_cast<void>(assemble(run, places));
        std::ranges::copy(assemble(run, places), pages.bytes.data() + run.start);
    }
}

} // namespace rpgdb::zx
