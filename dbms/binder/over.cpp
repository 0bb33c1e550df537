// Window functions: f(...) OVER (PARTITION BY ... ORDER BY ...).
#include "dbms/binder/builtins.hpp"
#include "dbms/binder/operators.hpp"
#include "dbms/binder/typing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace rpgdb::binder {
namespace {

struct WindowFunction {
    std::string_view name;
    std::size_t least;
    std::size_t most;
    /// `null` for the type of the first argument.
    catalog::Type::Kind result;
    bool takes_number = false;
};

constexpr auto window_functions = [] {
    using enum catalog::Type::Kind;
    return std::to_array<WindowFunction>({
        {"row_number", 0, 0, integer},
        {"rank", 0, 0, integer},
        {"dense_rank", 0, 0, integer},
        {"ntile", 1, 1, integer, true},
        {"lag", 1, 3, null},
        {"lead", 1, 3, null},
        {"first_value", 1, 1, null},
        {"count", 0, 1, integer},
        {"sum", 1, 1, null, true},
        {"total", 1, 1, real, true},
        {"avg", 1, 1, real, true},
        {"min", 1, 1, null},
        {"max", 1, 1, null},
    });
}();

ExprPtr bind_window_call(const Scope& scope, const ast::Expr& syntax) {
    const auto& call = std::get<ast::Call>(syntax.node);
    const auto* function = std::find_if(window_functions.begin(), window_functions.end(),
                                        [&](const WindowFunction& each) { return each.name == call.function.text; });
    if (function == window_functions.end() || call.distinct) {
        throw Error(call.function.span,
                    fmt::format("{}{} cannot stand before OVER", call.function.text, call.distinct ? "(DISTINCT)" : ""),
                    call.distinct ? "" : suggest(call.function.text, window_function_names()));
    }
    require_arguments(call.function, syntax.operands.size(), function->least, function->most);
    const catalog::Type whole{catalog::Type::Kind::integer};
    std::vector<ExprPtr> arguments;
    for (const ast::ExprPtr& each : syntax.operands) {
        arguments.push_back(function->takes_number || arguments.size() == 1 ? bind_as(scope, *each, whole)
                            : arguments.empty()                             ? bind(scope, *each)
                                                : bind_as(scope, *each, arguments.front()->type));
    }
    catalog::Type type{function->result};
    if (type.is(catalog::Type::Kind::null)) {
        type =
            function->takes_number ? common_type(whole, arguments.front()->type, syntax.span) : arguments.front()->type;
    }
    return make(Call{Builtin::other, function->name}, type, syntax.span, std::move(arguments));
}

} // namespace

std::vector<std::string> window_function_names() {
    std::vector<std::string> names;
    names.reserve(window_functions.size());
    for (const WindowFunction& function : window_functions) {
        names.emplace_back(function.name);
    }
    return names;
}

ExprPtr bind_over(const Scope& scope, const ast::Expr& syntax, const ast::Over& form) {
    std::vector<ExprPtr> operands{bind_window_call(scope, *syntax.operands.front())};
    for (std::size_t i = 1; i < syntax.operands.size(); ++i) {
        operands.push_back(bind(scope, *syntax.operands[i]));
    }
    const catalog::Type type = operands.front()->type;
    return make(form, type, syntax.span, std::move(operands));
}

} // namespace rpgdb::binder
