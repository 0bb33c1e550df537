#include "dbms/binder/builtins.hpp"

#include "dbms/binder/operators.hpp"
#include "dbms/binder/typing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace rpgdb::binder {
namespace {

constexpr std::size_t most_arguments = 100;

/// A letter a type: b boolean, i integer, r real, t text, d dice, c cell, z zone; for a parameter also ? anything,
/// and for a result = the first argument's. Parameters after a comma may be left out, and one before * may repeat.
struct Signature {
    std::string_view name;
    std::string_view parameters;
    char result;
    /// Where it is not the same.
    std::string_view sql_name = {};
    Builtin builtin = Builtin::other;
};

constexpr std::array signatures{
    Signature{"abs", "r", '=', "", Builtin::abs},
    Signature{"sign", "r", 'i'},
    Signature{"round", "r", 'i'},
    Signature{"round", "ri", 'r'},
    Signature{"floor", "r", 'i'},
    Signature{"ceil", "r", 'i'},
    Signature{"ceiling", "r", 'i'},
    Signature{"trunc", "r", 'i'},
    Signature{"mod", "rr", '='},
    Signature{"sqrt", "r", 'r'},
    Signature{"power", "rr", 'r'},
    Signature{"pow", "rr", 'r'},
    Signature{"exp", "r", 'r'},
    Signature{"ln", "r", 'r'},
    Signature{"log", "r,r", 'r'},
    Signature{"log2", "r", 'r'},
    Signature{"log10", "r", 'r'},
    Signature{"sin", "r", 'r'},
    Signature{"cos", "r", 'r'},
    Signature{"tan", "r", 'r'},
    Signature{"atan2", "rr", 'r'},
    Signature{"pi", "", 'r'},
    Signature{"length", "?", 'i'},
    Signature{"lower", "t", 't', "rpgdb_lower"},
    Signature{"upper", "t", 't', "rpgdb_upper"},
    Signature{"trim", "t,t", 't'},
    Signature{"ltrim", "t,t", 't'},
    Signature{"rtrim", "t,t", 't'},
    Signature{"replace", "ttt", 't'},
    Signature{"substr", "ti,i", 't'},
    Signature{"substring", "ti,i", 't'},
    Signature{"instr", "tt", 'i'},
    Signature{"repeat", "ti", 't', "rpgdb_repeat"},
    Signature{"printf", "t,?*", 't'},
    Signature{"format", "t,?*", 't'},
    Signature{"char", "i*", 't'},
    Signature{"unicode", "t", 'i'},
    Signature{"roll", "d", 'i', "", Builtin::roll},
    Signature{"min_roll", "d", 'i', "rpgdb_min_roll", Builtin::min_roll},
    Signature{"max_roll", "d", 'i', "rpgdb_max_roll", Builtin::max_roll},
    Signature{"avg_roll", "d", 'r', "rpgdb_avg_roll"},
    Signature{"chance", "dr", 'r', "rpgdb_chance"},
    Signature{"cell", "ii", 'c', "rpgdb_world_cell"},
    Signature{"cell", "zii", 'c', "rpgdb_cell", Builtin::cell},
    Signature{"offset", "cii", '=', "rpgdb_offset", Builtin::offset},
    Signature{"distance", "cc", 'i', "rpgdb_distance", Builtin::distance},
    Signature{"toward", "cc,b", 'c', "rpgdb_toward", Builtin::toward},
    Signature{"beat", "", 'i', "", Builtin::beat},
    Signature{"noise", "rr,ri", 'r', "rpgdb_noise"},
};

/// These give one of their arguments.
constexpr std::array<std::pair<std::string_view, Call>, 7> choosers{{
    {"coalesce", {Builtin::coalesce, "coalesce"}},
    {"ifnull", {Builtin::coalesce, "coalesce"}},
    {"nullif", {Builtin::nullif, "nullif"}},
    {"least", {Builtin::least, "min"}},
    {"greatest", {Builtin::greatest, "max"}},
    {"min", {Builtin::least, "min"}},
    {"max", {Builtin::greatest, "max"}},
}};

constexpr std::array<std::pair<std::string_view, Aggregate::Function>, 8> aggregates{{
    {"count", Aggregate::Function::count},
    {"sum", Aggregate::Function::sum},
    {"total", Aggregate::Function::total},
    {"avg", Aggregate::Function::avg},
    {"min", Aggregate::Function::min},
    {"max", Aggregate::Function::max},
    {"group_concat", Aggregate::Function::group_concat},
    {"string_agg", Aggregate::Function::group_concat},
}};

template <class Entries>
const auto* entry_named(const Entries& entries, std::string_view name) {
    const auto* found =
        std::find_if(entries.begin(), entries.end(), [&](const auto& each) { return each.first == name; });
    return found == entries.end() ? nullptr : &found->second;
}

catalog::Type type_of_letter(char letter) {
    constexpr std::string_view by_kind = "?birtdc";
    return letter == 'z' ? catalog::Type::ref("zones")
                         : catalog::Type{static_cast<catalog::Type::Kind>(by_kind.find(letter))};
}

std::pair<std::size_t, std::size_t> arity(const Signature& signature) {
    const std::string_view letters = signature.parameters;
    const std::size_t all = letters.size() - std::count(letters.begin(), letters.end(), ',');
    const bool repeats = letters.ends_with('*');
    return {std::min(letters.find(','), all - (repeats ? 1 : 0)), repeats ? most_arguments : all};
}

ExprPtr bind_builtin(const Scope& scope, const ast::Expr& expr, const Signature& signature) {
    std::string letters(signature.parameters);
    std::erase_if(letters, [](char letter) { return letter == ',' || letter == '*'; });
    std::vector<ExprPtr> arguments;
    for (const ast::ExprPtr& operand : expr.operands) {
        const char letter = letters[std::min(arguments.size(), letters.size() - 1)];
        arguments.push_back(letter == '?' ? bind(scope, *operand) : bind_as(scope, *operand, type_of_letter(letter)));
    }

    catalog::Type type = signature.result == '=' ? arguments.front()->type : type_of_letter(signature.result);
    const catalog::Type whole = type_of_letter('i');
    if (signature.result == '=') {
        type = signature.builtin == Builtin::offset
                   ? catalog::Type{catalog::Type::Kind::cell, "", type.in_play}
                   : common_type(common_type(whole, type, expr.span), arguments.back()->type, expr.span);
    } else if (signature.builtin == Builtin::cell) {
        type.in_play = arguments.front()->type.in_play;
    }
    const Call call{signature.builtin, signature.sql_name.empty() ? signature.name : signature.sql_name};
    const bool rounds = type == whole && letters.starts_with('r') && signature.builtin == Builtin::other;
    if (rounds) { // SQLite would answer 3.0.
        return make(Cast{}, whole, expr.span, {make(call, type_of_letter('r'), expr.span, std::move(arguments))});
    }
    return make(call, type, expr.span, std::move(arguments));
}

ExprPtr bind_aggregate(const Scope& scope, const ast::Expr& expr, const ast::Call& call, Aggregate::Function function) {
    using enum Aggregate::Function;
    const std::size_t least = function == count && call.star ? 0 : 1;
    require_arguments(call.function, expr.operands.size(), least, function == group_concat ? 2 : least);
    std::vector<ExprPtr> operands;
    for (const ast::ExprPtr& operand : expr.operands) {
        const bool any_type = function == count || function == min || function == max;
        operands.push_back(
            without_aggregate(any_type ? bind(scope, *operand)
                                       : bind_as(scope, *operand, type_of_letter(function == group_concat ? 't' : 'r')),
                              "within another"));
    }
    catalog::Type type = type_of_letter(function == count ? 'i' : function == group_concat ? 't' : 'r');
    if (function == group_concat && operands.size() == 1) {
        operands.push_back(make(Literal{std::string(",")}, type, expr.span));
    } else if (function == min || function == max) {
        type = operands.front()->type;
    } else if (function == sum) {
        type = common_type(type_of_letter('i'), operands.front()->type, expr.span);
    }
    return make(Aggregate{function, call.distinct}, type, expr.span, std::move(operands));
}

ExprPtr bind_chooser(const Scope& scope, const ast::Expr& expr, const ast::Name& name, const Call& call,
                     const Expected& expected) {
    require_arguments(name, expr.operands.size(), 2, call.function == Builtin::nullif ? 2 : most_arguments);
    Syntax operands;
    for (const ast::ExprPtr& operand : expr.operands) {
        operands.push_back(operand.get());
    }
    if (call.function == Builtin::nullif) {
        const std::vector<ExprPtr> both = bind_compared(scope, operands, Comparison::equality);
        return make(call, both.front()->type, expr.span, both);
    }
    const auto [arguments, type] = bind_alternatives(scope, operands, expected);
    if (call.function != Builtin::coalesce) {
        require_comparable(*arguments.front(), type, expr.span, Comparison::order);
    }
    return make(call, type, expr.span, arguments);
}

/// As in SQL, concat() passes over NULLs.
ExprPtr bind_concat(const Scope& scope, const ast::Expr& expr, const ast::Name& name) {
    require_arguments(name, expr.operands.size(), 1, most_arguments);
    const catalog::Type type = type_of_letter('t');
    const ExprPtr nothing = make(Literal{std::string()}, type, expr.span);
    ExprPtr whole = nothing;
    for (const ast::ExprPtr& operand : expr.operands) {
        const ExprPtr part =
            make(Call{Builtin::coalesce, "coalesce"}, type, expr.span, {bind_as(scope, *operand, type), nothing});
        whole = make(ast::BinaryOp::concat, type, expr.span, {whole, part});
    }
    return whole;
}

[[noreturn]] void unknown_function(const Scope& scope, const ast::Name& name) {
    const catalog::Catalog& catalog = scope.catalog();
    if (catalog.find_function(name.text) != nullptr) {
        throw Error(name.span, fmt::format("{}() gives rows", name.text), "put it in FROM");
    }
    if (catalog.definitions().find(catalog::Definition::Kind::procedure, name.text) != nullptr) {
        throw Error(name.span, fmt::format("{} is a procedure, and gives no value", name.text), "CALL it in a rule");
    }
    if (const auto windows = window_function_names(); std::count(windows.begin(), windows.end(), name.text) > 0) {
        throw Error(name.span, fmt::format("{}() needs OVER", name.text), "add OVER (ORDER BY ...)");
    }
    std::vector<std::string> names = catalog.definitions().names(catalog::Definition::Kind::function);
    const std::vector<std::string> own = builtin_names();
    names.insert(names.end(), own.begin(), own.end());
    throw Error(name.span, fmt::format("there is no function '{}'", name.text),
                name.text.starts_with("rand") ? "a query always gives the same answer: use noise(), or roll() in a rule"
                                              : suggest(name.text, names));
}

} // namespace

void require_arguments(const ast::Name& callee, std::size_t given, std::size_t least, std::size_t most) {
    if (given < least || given > most) {
        const std::string wanted = least == most ? std::to_string(least) : fmt::format("{} to {}", least, most);
        throw Error(callee.span,
                    fmt::format("{} takes {} argument{}, not {}", callee.text, wanted, most == 1 ? "" : "s", given));
    }
}

std::vector<ExprPtr> bind_arguments(const Scope& scope, const ast::Name& callee,
                                    const std::vector<ast::ExprPtr>& arguments,
                                    const std::vector<VariablePtr>& parameters) {
    require_arguments(callee, arguments.size(), parameters.size(), parameters.size());
    std::vector<ExprPtr> bound;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        bound.push_back(bind_as(scope, *arguments[i], parameters[i]->domain.type));
    }
    return bound;
}

catalog::Domain bind_type(Context& context, const ast::TypeName& name) {
    catalog::Domain domain = catalog::domain_of(name);
    if (domain.type.is(catalog::Type::Kind::ref)) {
        if (!context.catalog.table(name.table).has_named_rows()) {
            throw Error(name.table.span,
                        fmt::format("{} has no KEY column, so nothing can refer to its rows", name.table.text));
        }
        context.note(Use::Of::table, name.table.text, "", name.table.span);
    }
    return domain;
}

std::vector<std::shared_ptr<Variable>> bind_parameters(Context& context,
                                                       const std::vector<ast::Parameter>& parameters) {
    std::vector<std::shared_ptr<Variable>> bound;
    for (const ast::Parameter& each : parameters) {
        if (std::any_of(bound.begin(), bound.end(), [&](const auto& other) { return other->name == each.name.text; })) {
            throw Error(each.name.span, fmt::format("there are two parameters called '{}'", each.name.text));
        }
        bound.push_back(std::make_shared<Variable>(
            Variable{each.name.text, bind_type(context, each.type), true, false, each.name.span}));
        bound.back()->domain.nullable = each.nullable;
    }
    return bound;
}

std::shared_ptr<const Function> bind_function(Context& context, const catalog::Definition& definition,
                                              const Span& where) {
    if (const auto known = context.functions.find(definition.name); known != context.functions.end()) {
        return known->second;
    }
    const Expansion expansion(context, definition, where);
    const auto& syntax = definition.as<ast::CreateFunction>();
    const Scope scope{.context = context, .variables = bind_parameters(context, syntax.parameters)};
    Function function{definition.name, {scope.variables.begin(), scope.variables.end()}};
    function.span = syntax.name.span;
    if (syntax.result) {
        function.result = bind_type(context, *syntax.result);
    }
    function.body = without_aggregate(function.result ? bind_as(scope, *syntax.body, function.result->type)
                                                      : bind(scope, *syntax.body),
                                      "in a function");
    return context.functions[definition.name] = std::make_shared<const Function>(std::move(function));
}

ExprPtr bind_call(const Scope& scope, const ast::Expr& call, const Expected& expected) {
    const auto& form = std::get<ast::Call>(call.node);
    const ast::Name& name = form.function;
    const std::size_t given = call.operands.size();
    const Call* chooser = entry_named(choosers, name.text);
    if (const auto* aggregate = entry_named(aggregates, name.text);
        aggregate != nullptr && (chooser == nullptr || given < 2)) {
        return bind_aggregate(scope, call, form, *aggregate);
    }
    if (form.star || form.distinct) {
        throw Error(call.span, fmt::format("{} is not an aggregate, so it takes neither * nor DISTINCT", name.text));
    }
    if (chooser != nullptr) {
        return bind_chooser(scope, call, name, *chooser, expected);
    }
    if (name.text == "iif") {
        require_arguments(name, given, 3, 3);
        return bind_case(scope, call, {.has_else = true}, expected);
    }
    if (name.text == "concat") {
        return bind_concat(scope, call, name);
    }
    // A world's function hides one of ours, so that a function added to RQL never changes a game.
    if (const auto* definition = scope.catalog().definitions().find(catalog::Definition::Kind::function, name.text)) {
        scope.context.note(Use::Of::function, name.text, "", name.span);
        const auto function = bind_function(scope.context, *definition, name.span);
        return make(Apply{function}, function->result ? function->result->type : function->body->type, call.span,
                    bind_arguments(scope, name, call.operands, function->parameters));
    }
    std::size_t least = most_arguments;
    std::size_t most = 0;
    for (const Signature& signature : signatures) {
        if (signature.name == name.text) {
            const auto [low, high] = arity(signature);
            if (given >= low && given <= high) {
                return bind_builtin(scope, call, signature);
            }
            least = std::min(least, low);
            most = std::max(most, high);
        }
    }
    if (least <= most) {
        require_arguments(name, given, least, most);
    }
    unknown_function(scope, name);
}

bool is_special_function(std::string_view name) {
    return entry_named(choosers, name) != nullptr || entry_named(aggregates, name) != nullptr || name == "iif" ||
           name == "concat";
}

std::vector<std::string> builtin_names() {
    std::vector<std::string> names = window_function_names();
    names.insert(names.end(), {"iif", "concat"});
    for (const Signature& signature : signatures) {
        names.emplace_back(signature.name);
    }
    for (const auto& chooser : choosers) {
        names.emplace_back(chooser.first);
    }
    for (const auto& aggregate : aggregates) {
        names.emplace_back(aggregate.first);
    }
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

} // namespace rpgdb::binder
