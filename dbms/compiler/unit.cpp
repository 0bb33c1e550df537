#include "dbms/compiler/unit.hpp"

#include "dbms/compiler/actions.hpp"
#include "dbms/compiler/lower.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rpgdb::compiler {

using image::Op;
using image::Symbol;

namespace {

void declare_parameters(Scope& scope, const std::vector<binder::VariablePtr>& parameters) {
    for (const binder::VariablePtr& parameter : parameters) {
        scope.routine.parameters.push_back(scope.declare(*parameter, scope.ranges_of(*parameter)));
    }
}

void finish_routine(Scope& scope, const Span& span) {
    scope.code.emit(Op::leave);
    tighten(scope.code);
    scope.routine.does_nothing = scope.code.lines.size() == 1;
    scope.unit.add_code(scope.routine.name, std::move(scope.code), span, scope.routine.start);
}

[[noreturn]] void refuse_depth(const Span& span) {
    throw Error(span, fmt::format("calls and events nest more than {} deep here", image::max_call_depth),
                "RAISE ... LATER starts afresh");
}

} // namespace

Unit::Unit(const catalog::Catalog& catalog, const binder::Program& program, Survey survey, Knowledge knowledge,
           const Options& options)
    : program_(program), options_(options), content_(catalog,
                                                     options.art && knowledge == Knowledge::rows && !survey.read.empty()
                                                         ? with_unreached_rows(std::move(survey), catalog)
                                                         : std::move(survey),
                                                     knowledge, assembler_),
      scratch_(assembler_.symbol()) {
    const auto reserve = [&](int words) {
        return image::Operand{scratch_, std::exchange(shared_size_, shared_size_ + 2 * words)};
    };
    std::size_t arrays = 0;
    for (const std::string& name : content_.survey().queued) {
        std::size_t words = 1;
        for (const binder::VariablePtr& parameter : program.events.at(name).parameters) {
            words += word_suffixes(parameter->domain.type).size();
        }
        arrays = std::max(arrays, words);
    }
    if (arrays > 0) {
        queue_ = {reserve(1), reserve(1)};
    }
    while (queue_.arrays.size() < arrays) {
        queue_.arrays.push_back(reserve(Queue::capacity));
    }
}

const Routine& Unit::routine(const std::string& name, const Span& call, const std::function<void(Routine&)>& compile) {
    const auto [entry, is_new] = routines_.try_emplace(name, Routine{name});
    Routine& routine = entry->second;
    if (is_new) {
        if (in_progress_.size() > image::max_call_depth) {
            refuse_depth(call);
        }
        routine.start = assembler_.symbol();
        routine.frame = assembler_.symbol();
        in_progress_.push_back(name);
        compile(routine);
        in_progress_.pop_back();
        routine.finished = true;
    } else if (!routine.finished) {
        const std::vector<std::string> circle(std::ranges::find(in_progress_, name), in_progress_.end());
        throw Error(call, fmt::format("rules cannot recurse: {} -> {}", text::join(circle, " -> "), name),
                    "use a loop, or RAISE ... LATER");
    }
    return routine;
}

const Routine& Unit::procedure(const binder::Procedure& procedure, const Span& call) {
    return routine("procedure " + procedure.name, call, [&](Routine& routine) {
        Scope scope(*this, routine);
        declare_parameters(scope, procedure.parameters);
        compile_body(scope, procedure.body);
        finish_routine(scope, procedure.span);
    });
}

const Routine& Unit::event(const binder::Event& event, const Span& call) {
    return routine("event " + event.name, call, [&](Routine& routine) {
        Scope scope(*this, routine);
        declare_parameters(scope, event.parameters);
        compile_rules(scope, event);
        if (event.name == "draw" && routine.effect) {
            throw Error(*routine.effect, "drawing may not change the game, roll dice, seek a way, speak or ask",
                        "a rule ON draw leads here, and a game must play the same unwatched");
        }
        finish_routine(scope, event.span);
    });
}

const Routine& Unit::function(const binder::Function& function) {
    return routine("function " + function.name, function.span, [&](Routine& routine) {
        Scope scope(*this, routine);
        declare_parameters(scope, function.parameters);
        const TermPtr result = lower_result(scope, function);
        routine.parameters.push_back(scope.new_locals(result->ranges));
        scope.assign(routine.parameters.back(), result);
        finish_routine(scope, function.span);
    });
}

bool Unit::is_compiling_view() const {
    return std::ranges::count(in_progress_, "event draw") > 0;
}

const Routine* Unit::view() {
    const auto draw = program_.events.find("draw");
    if (draw == program_.events.end() || is_compiling_view()) {
        return nullptr;
    }
    const Routine& routine = event(draw->second, {});
    return routine.does_nothing ? nullptr : &routine;
}

int Unit::log(const std::string& name) {
    auto found = std::ranges::find(logs_, name);
    if (found == logs_.end()) {
        found = logs_.insert(found, name);
    }
    return static_cast<int>(found - logs_.begin());
}

Entries Unit::main_loop() {
    const Symbol resume = assembler_.symbol();
    const Symbol aside = options_.aside != nullptr ? assembler_.symbol() : resume;
    const Routine& main = routine("main loop", {}, [&](Routine& routine) {
        Scope scope(*this, routine);
        compile_main_loop(scope, resume, aside);
        if (routine.drawing) {
            throw Error(*routine.drawing, "DRAW, PRINT, CLEAR and beat() work only while the view is being drawn",
                        "keep what is to be shown in a column, and show it in a rule ON draw");
        }
        add_code(routine.name, std::move(scope.code), {}, routine.start);
    });
    return {main.start, resume, aside};
}

Symbol Unit::add_code(const std::string& name, image::Code code, const Span& span, Symbol at) {
    if (std::cmp_greater(code.size(), image::page_size)) {
        throw Error(span, fmt::format("{} takes {} bytes, and a page holds {}", name, code.size(), image::page_size),
                    "move a part of it to a procedure");
    }
    Depth deepest;
    const std::vector<int> depths = code.stack_depths();
    for (std::size_t i = 0; i < depths.size(); ++i) {
        const auto* instruction = std::get_if<image::Instruction>(&code.lines[i]);
        Depth here{depths[i], 0};
        if (instruction != nullptr && (instruction->op == Op::call || instruction->op == Op::draw_frame)) {
            const Depth& callee = depths_.at(instruction->operands[0].symbol);
            here = {depths[i] + callee.stack, callee.calls + 1};
        }
        deepest = {std::max(deepest.stack, here.stack), std::max(deepest.calls, here.calls)};
    }
    if (deepest.calls > image::max_call_depth) {
        refuse_depth(span);
    }
    if (deepest.stack > image::max_stack_depth) {
        throw Error(span,
                    fmt::format("{} keeps {} values at once, and the stack holds {}", name, deepest.stack,
                                image::max_stack_depth),
                    "compute a part of its deepest expression with LET");
    }
    const Symbol start = assembler_.add_routine(name, std::move(code), at);
    depths_[start] = deepest;
    return start;
}

void Unit::link(image::Image& image) {
    content_.lay_out(image);
    const auto scratch = static_cast<std::uint32_t>(image::ram_base + image.ram.size());
    assembler_.define(scratch_, scratch);
    int frames = 0;
    for (const auto& [name, routine] : routines_) {
        assembler_.define(routine.frame, scratch + shared_size_ + routine.frame_offset);
        frames = std::max(frames, routine.frame_offset + routine.frame_size);
    }
    image.scratch_size = shared_size_ + frames;
    if (constexpr std::size_t room = 0x10000 - image::ram_base; image.ram.size() + image.scratch_size > room) {
        throw Error(fmt::format("the columns that rules write take {} bytes and their variables {}; a machine has {}",
                                image.state_size, image.scratch_size, room),
                    "give those columns ranges within 0..255, or keep fewer rows");
    }
    assembler_.link(image);
    content_.describe_columns(image);
    image.logs = logs_;
}

} // namespace rpgdb::compiler
