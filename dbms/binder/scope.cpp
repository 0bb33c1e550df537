#include "dbms/binder/scope.hpp"

#include "grammar/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rpgdb::binder {

Expansion::Expansion(Context& context, const catalog::Definition& definition, const Span& where)
    : context_(context), uses_(context.uses) {
    if (std::count(context.open.begin(), context.open.end(), &definition) > 0) {
        throw Error(where,
                    fmt::format("{} {} is defined in terms of itself", to_text(definition.kind), definition.name));
    }
    if (context.open.size() == limits::nesting) {
        throw Error(where, fmt::format("functions and views can use one another {} deep at most", limits::nesting));
    }
    context.open.push_back(&definition);
    if (where.source != nullptr) {
        context.uses = nullptr;
    }
}

Expansion::~Expansion() {
    context_.open.pop_back();
    context_.uses = uses_;
}

} // namespace rpgdb::binder
