// Each action starts with the party in `place_`, and gives the places where it may be if play goes on after it.
#include "dbms/analysis/outline.hpp"
#include "dbms/analysis/reach.hpp"
#include "grammar/overloaded.hpp"

#include <algorithm>
#include <utility>

namespace rpgdb::analysis {
namespace {

/// More places than this at one point of a rule are followed as one: anywhere that the party has reached.
constexpr std::size_t most_places = 8;
/// The calls that the keys among its arguments may split one call into.
constexpr std::size_t most_cases = 2000;

bool is_of_kind(const binder::Variable& variable, catalog::Type::Kind kind) {
    return variable.domain.type.is(kind);
}

/// Whether the action may put something in just the cell that the variable holds.
bool leads_to(const binder::Program& program, const binder::Action& action, const binder::Variable& cell) {
    const auto is_it = [&](const binder::ExprPtr& expr) {
        return expr->as<binder::VariableOf>() != nullptr && expr->as<binder::VariableOf>()->variable == &cell;
    };
    bool leads = false;
    each_action({action}, [&](const binder::Action& each) {
        const auto* set = std::get_if<binder::Set>(&each.node);
        const auto* call = std::get_if<binder::CallProcedure>(&each.node);
        leads = leads || (set != nullptr && set->target->as<binder::Call>() != nullptr && is_it(set->value));
        for (std::size_t i = 0; call != nullptr && i < call->arguments.size(); ++i) {
            const binder::Procedure& callee = program.procedures.at(call->procedure);
            leads = leads || (is_it(call->arguments[i]) &&
                              std::any_of(callee.body.begin(), callee.body.end(), [&](const binder::Action& inner) {
                                  return leads_to(program, inner, *callee.parameters[i]);
                              }));
        }
    });
    return leads;
}

} // namespace

void Reach::merge_places(Maybe& places, const Maybe& more) {
    places.add(more, true);
    if (places.size() > most_places) {
        places = as_reached(places, true);
    } else if (places.size() > 1 && places.has(reached)) {
        // What has been reached need not be followed apart from the rest of that.
        std::vector<int> kept;
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (places[i] < 0 || places[i] >= first_ground || reached_.has[places[i]] == 0) {
                kept.push_back(places[i]);
            }
        }
        places = Maybe::any_of(std::move(kept));
    }
}

Maybe Reach::from_each(const Maybe& places, const std::function<Maybe()>& go_on) {
    const int outer = place_;
    Maybe after;
    for (std::size_t i = 0; i < places.size(); ++i) {
        place_ = places[i];
        merge_places(after, go_on());
    }
    place_ = outer;
    return after;
}

/// Any number of turns, none too.
Maybe Reach::repeat(const std::function<Maybe()>& turn) {
    Maybe all = Maybe::just(place_);
    std::set<int> tried;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (tried.insert(all[i]).second) {
            merge_places(all, from_each(Maybe::just(all[i]), turn));
            i = SIZE_MAX;
        }
    }
    return all;
}

void Reach::bind(const binder::Variable& variable, Maybe value, const binder::Expr* expr) {
    if (variable.reassigned) {
        grow(variables_[&variable], value, variable.declared ? variable.domain : catalog::Domain{variable.domain.type},
             expr == nullptr || expr->as<binder::Literal>() == nullptr);
    } else if (const auto& range = variable.domain.range; variable.declared && range && value.has_values()) {
        value = Maybe::between(std::clamp<std::int64_t>(value.low, range->low, range->high),
                               std::clamp<std::int64_t>(value.high, range->low, range->high), value.null);
    }
    value.null = value.null && (!variable.declared || variable.domain.nullable);
    bound_.emplace_back(&variable, std::move(value));
}

Maybe Reach::run_routine(const Call& call) {
    const std::size_t outer = bound_.size();
    const auto& parameters = call.event != nullptr ? call.event->parameters : call.procedure->parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        bind(*parameters[i], call.arguments[i], nullptr);
    }
    Maybe places = Maybe::just(place_);
    Exits exits;
    if (call.procedure != nullptr) {
        places = run_block(call.procedure->body, places, exits);
        merge_places(places, exits.returned);
    } else {
        for (const binder::Rule& rule : call.event->rules) {
            places = from_each(places, [&] {
                const Maybe holds = test(rule.condition);
                Maybe after = holds.may_fail() || rule.once ? Maybe::just(place_) : Maybe{};
                if (holds.may_be_true()) {
                    merge_places(after, run_block(rule.body, Maybe::just(place_), exits));
                    merge_places(after, std::exchange(exits.returned, {}));
                }
                return after;
            });
        }
        merge_places(places, exits.stopped);
    }
    bound_.resize(outer);
    return places;
}

Maybe Reach::run_block(const binder::Block& block, Maybe places, Exits& exits) {
    run_blocks_.insert(&block);
    return run_actions(block, std::move(places), exits);
}

Maybe Reach::run_actions(std::span<const binder::Action> actions, Maybe places, Exits& exits) {
    const std::size_t set_before = surely_set_.size();
    for (; !actions.empty() && places.has_values(); actions = actions.subspan(1)) {
        const auto* let = std::get_if<binder::Let>(&actions.front().node);
        const auto* ask = std::get_if<binder::Ask>(&actions.front().node);
        if (let == nullptr && ask == nullptr) {
            places = from_each(places, [&] { return run_action(actions.front(), exits); });
            continue;
        }
        // The rest of the block is run for each place, and for each cell that the variable may be.
        places = from_each(places, [&] {
            const auto go_on = [&](Maybe value) {
                bind(let != nullptr ? *let->variable : *ask->variable, std::move(value),
                     let != nullptr ? let->value.get() : nullptr);
                Maybe after = run_actions(actions.subspan(1), Maybe::just(place_), exits);
                bound_.pop_back();
                return after;
            };
            const auto is_led = [&](const binder::Action& action) {
                return leads_to(*program_, action, *let->variable);
            };
            const Maybe value = let != nullptr ? stored_value(*let->value) : Maybe{0, INT16_MAX};
            if (let == nullptr || !is_of_kind(*let->variable, catalog::Type::Kind::cell) || let->variable->reassigned ||
                !(is_worth_splitting(value) || (value.size() > 1 && value.size() <= most_goals &&
                                                std::any_of(actions.begin(), actions.end(), is_led)))) {
                return go_on(value);
            }
            Maybe after = try_cells(value, [&](int cell) {
                Maybe places = go_on(Maybe::just(cell));
                for (Maybe* left : {&exits.returned, &exits.stopped}) {
                    *left = value.low < 0 ? as_reached(*left, true) : *left;
                }
                return places;
            });
            merge_places(after, value.null ? go_on(Maybe::only_null()) : Maybe{});
            return after;
        });
        break;
    }
    surely_set_.resize(set_before);
    return places;
}

Maybe Reach::run_action(const binder::Action& action, Exits& exits) {
    spend();
    Maybe here = Maybe::just(place_);
    const auto leave = [&](Maybe& places) {
        merge_places(places, here);
        return Maybe{};
    };
    const auto run_here = [&](const binder::Block& block) { return run_block(block, Maybe::just(place_), exits); };
    return std::visit(Overloaded{
                          [&](const binder::Return&) { return leave(exits.returned); },
                          [&](const binder::Stop&) { return leave(exits.stopped); },
                          [&](const binder::Finish&) { return Maybe{}; },
                          [&](const binder::Update& update) { return run_update(update); },
                          [&](const binder::Set& set) { return assign(*set.target, *set.value); },
                          [&](const binder::ForRows& loop) { return run_loop(loop, exits); },
                          [&](const binder::If& choice) {
                              Maybe after;
                              for (const auto& [condition, body] : choice.branches) {
                                  const Maybe holds = test(condition);
                                  merge_places(after, holds.may_be_true() ? run_here(body) : Maybe{});
                                  if (!holds.may_fail()) {
                                      return after;
                                  }
                              }
                              merge_places(after, run_here(choice.otherwise));
                              return after;
                          },
                          [&](const binder::ForRange& loop) {
                              const Maybe counter{evaluate(*loop.low).low, evaluate(*loop.high).high};
                              bind(*loop.variable, counter, nullptr);
                              Maybe after = counter.has_values() ? repeat([&] { return run_here(loop.body); }) : here;
                              bound_.pop_back();
                              return after;
                          },
                          [&](const binder::While& loop) {
                              return repeat(
                                  [&] { return test(loop.condition).may_be_true() ? run_here(loop.body) : Maybe{}; });
                          },
                          [&](const binder::CallProcedure& call) {
                              return invoke({.procedure = &program_->procedures.at(call.procedure)}, call.arguments);
                          },
                          [&](const binder::Raise& raise) {
                              return raise.event == "draw"
                                         ? here
                                         : invoke({.event = &program_->events.at(raise.event), .is_root = raise.later},
                                                  raise.arguments);
                          },
                          [&](const binder::Choose& menu) {
                              Maybe after = run_here(menu.otherwise);
                              for (const binder::Option& option : menu.options) {
                                  if (option.rows.source) {
                                      each_row(*option.rows.source, option.rows.where,
                                               [&](RowMatch) { merge_places(after, run_here(option.body)); });
                                  } else if (test(option.rows.where).may_be_true()) {
                                      merge_places(after, run_here(option.body));
                                  }
                              }
                              return after;
                          },
                          [&](const auto&) { return here; },
                      },
                      action.node);
}

Maybe Reach::run_loop(const binder::ForRows& loop, Exits& exits) {
    const binder::Rows& rows = loop.rows;
    const auto in_any_order = [&] {
        Maybe after;
        each_row(*rows.source, rows.where,
                 [&](RowMatch) { merge_places(after, run_block(loop.body, Maybe::just(place_), exits)); });
        return after;
    };
    if (!rows.order_by.empty() || rows.limit) {
        return repeat(in_any_order);
    }
    // A lookup that depends on the party's place holds only while the party stays; after that, any row may come.
    const int start = place_;
    bool is_steady = true;
    Maybe places = Maybe::just(start);
    const auto take_turn = [&](int row) {
        bound_.emplace_back(rows.source.get(), Maybe::just(row));
        places = from_each(places, [&] {
            const Maybe holds = test(rows.where);
            Maybe after = holds.may_fail() ? Maybe::just(place_) : Maybe{};
            merge_places(after, holds.may_be_true() ? run_block(loop.body, Maybe::just(place_), exits) : Maybe{});
            return after;
        });
        bound_.pop_back();
        is_steady = places.is_one() && places.low == start;
    };
    int last = 0;
    for (const int row : candidates(*rows.source, rows.where)) {
        if (is_steady) {
            take_turn(last = row);
        }
    }
    for (int row = last + 1; !is_steady && places.has_values() && row <= rows_of(*rows.source->table).count; ++row) {
        take_turn(row);
        is_steady = false;
    }
    return places;
}

/// Whether a body or what it calls reads the party's place. One that loops with WHILE is a fight, a shop or a walk:
/// it is run once for all cells, and not once a cell.
bool Reach::minds_the_place(const binder::Block& block, const binder::ExprPtr& condition) {
    if (const auto known = minds_place_.find(&block); known != minds_place_.end()) {
        return known->second;
    }
    bool minds = false;
    bool loops = false;
    const auto look = [&](const binder::Expr& part) {
        const auto* field = part.as<binder::Field>();
        const auto* column = part.as<binder::ColumnOf>();
        const catalog::Table* table = field != nullptr    ? field->table
                                      : column != nullptr ? column->source->table
                                                          : nullptr;
        const auto& at = rows_of(*party_).position;
        const std::size_t which = field != nullptr ? field->column : column != nullptr ? column->column : 0;
        minds = minds || (table == party_ && (which == at->zone || which == at->x || which == at->y));
    };
    each_part(condition, look);
    each_action(block, [&](const binder::Action& action) {
        each_expression(action, [&](const binder::Expr& part) {
            look(part);
            if (const auto* apply = part.as<binder::Apply>()) {
                each_part(apply->function->body, look);
            }
        });
        loops = loops || std::holds_alternative<binder::While>(action.node);
        if (const auto* call = std::get_if<binder::CallProcedure>(&action.node)) {
            minds = minds || minds_the_place(program_->procedures.at(call->procedure).body, nullptr);
        } else if (const auto* raise = std::get_if<binder::Raise>(&action.node);
                   raise != nullptr && !raise->later && raise->event != "draw") {
            for (const binder::Rule& rule : program_->events.at(raise->event).rules) {
                minds = minds || minds_the_place(rule.body, rule.condition);
            }
        }
    });
    return minds_place_[&block] = minds && !loops;
}

Maybe Reach::invoke(Call call, const std::vector<binder::ExprPtr>& arguments) {
    const auto& parameters = call.event != nullptr ? call.event->parameters : call.procedure->parameters;
    const bool minds =
        call.procedure != nullptr
            ? minds_the_place(call.procedure->body, nullptr)
            : std::any_of(call.event->rules.begin(), call.event->rules.end(),
                          [&](const binder::Rule& rule) { return minds_the_place(rule.body, rule.condition); });
    // A loop that walks tries every cell whatever its goal is, so once is enough.
    const bool walks =
        call.procedure != nullptr &&
        std::any_of(call.procedure->body.begin(), call.procedure->body.end(),
                    [](const binder::Action& action) { return std::holds_alternative<binder::While>(action.node); });
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Maybe value = stored_value(*arguments[i]);
        const bool is_number = !is_of_kind(*parameters[i], catalog::Type::Kind::ref) &&
                               !is_of_kind(*parameters[i], catalog::Type::Kind::cell);
        Maybe all = any_value(parameters[i]->domain);
        all.null = value.null;
        const bool is_vague =
            is_number ? value.size() > 1 : is_of_kind(*parameters[i], catalog::Type::Kind::cell) && walks;
        call.arguments.push_back(is_vague ? all : call.is_root ? as_reached(value) : value);
    }
    call.place = call.is_root ? reached : minds || place_ == reached ? place_ : touched;
    return invoke_each(call, 0, 1);
}

/// Splits the call by the cells and the keys that its arguments may be, from `argument` on.
Maybe Reach::invoke_each(Call& call, std::size_t argument, std::size_t cases) {
    spend();
    if (argument == call.arguments.size()) {
        if (call.place >= 0) {
            return run_routine(call);
        }
        const std::size_t known = calls_.size();
        const int number = find_call(call);
        if (call.is_root) {
            if (calls_.size() > known) {
                stale_.push_back(number);
            }
            return Maybe::just(place_);
        }
        if (calls_[number].is_stale) {
            run(number);
        }
        const Maybe exits = read(calls_[number].exits);
        Maybe after;
        for (std::size_t i = 0; i < exits.size(); ++i) {
            merge_places(after, Maybe::just(exits[i] == touched ? place_ : exits[i]));
        }
        return after;
    }
    const binder::Variable& parameter =
        *(call.event != nullptr ? call.event->parameters : call.procedure->parameters)[argument];
    const Maybe whole = call.arguments[argument];
    const bool is_cell = is_of_kind(parameter, catalog::Type::Kind::cell);
    const std::size_t ways = whole.size() + (whole.null ? 1 : 0);
    const bool splits = is_cell ? cases < most_cases && is_worth_splitting(whole)
                                : is_of_kind(parameter, catalog::Type::Kind::ref) && cases * ways <= most_cases;
    if (!splits) {
        return invoke_each(call, argument + 1, cases);
    }
    const auto go_on = [&](Maybe value) {
        call.arguments[argument] = std::move(value);
        return invoke_each(call, argument + 1, whole.low < 0 ? most_cases : cases * ways);
    };
    Maybe after = try_cells(whole, [&](int value) { return go_on(Maybe::just(value)); });
    merge_places(after, whole.null && parameter.domain.nullable ? go_on(Maybe::only_null()) : Maybe{});
    call.arguments[argument] = whole;
    return after;
}

Maybe Reach::move_party(const Maybe& cells) {
    if (cells.is_one() && cells.low == reached) {
        return Maybe::just(reached);
    }
    if (cells.is_one() && cells.low >= first_ground) {
        enter(touched_, cells.low);
        return Maybe::just(cells.low);
    }
    Maybe places;
    each_cell(cells, [&](int square) {
        if (cells.is_one() && cells.low >= 0 && touched_.has[square] == 0) {
            landings_.push_back(square);
        }
        const bool is_vague = cells.low < 0 || cells.high >= first_ground || cells.size() > most_places;
        enter(is_vague ? reached_ : touched_, square);
        merge_places(places, Maybe::just(is_vague ? reached : square));
    });
    return places;
}

void Reach::store(const catalog::Table& table, std::size_t column, int row, const Maybe& value,
                  const binder::Expr& expr) {
    grow(slot(table, column, row), value, table.columns[column].domain, expr.as<binder::Literal>() == nullptr);
    if (const auto& at = rows_of(table).position; at && (column == at->zone || column == at->x || column == at->y)) {
        grow(slot(table, table.columns.size(), row), anywhere(), {{catalog::Type::Kind::cell}}, true);
    }
}

void Reach::store_cell(const catalog::Table& table, int row, const Maybe& cells) {
    const auto [zone, x, y] = *rows_of(table).position;
    grow(slot(table, table.columns.size(), row), cells, {{catalog::Type::Kind::cell}}, true);
    for (const auto& [column, field] :
         {std::pair{zone, storage::CellField::zone}, {x, storage::CellField::x}, {y, storage::CellField::y}}) {
        grow(slot(table, column, row), cell_part(cells, field), table.columns[column].domain, true);
    }
}

Maybe Reach::assign(const binder::Expr& target, const binder::Expr& value) {
    const Maybe given = stored_value(value);
    if (const auto* variable = target.as<binder::VariableOf>()) {
        bind(*variable->variable, given, &value);
        bound_.pop_back();
    } else if (const auto* part = target.as<binder::CellPart>()) {
        each_cell(evaluate(*target.operands.front()), [&](int square) {
            grow(ground(square, part->field), given, {target.type}, true);
            if (std::exchange(grounds_[square], square) != square) {
                wake(reached_.readers);
                wake(touched_.readers);
            }
        });
    } else if (target.as<binder::Call>() != nullptr) {
        const auto [table, rows] = owner_of_cell(target);
        if (table == party_) {
            return move_party(given);
        }
        for (std::size_t i = 0; i < rows.size(); ++i) {
            store_cell(*table, rows[i], given);
        }
        if (table->single_row && rows.is_one()) {
            surely_set_.push_back(&slot(*table, table->columns.size(), 1));
        }
    } else {
        const auto* field = target.as<binder::Field>();
        const catalog::Table& table = field != nullptr ? *field->table : *target.as<binder::ColumnOf>()->source->table;
        const std::size_t column = field != nullptr ? field->column : target.as<binder::ColumnOf>()->column;
        if (const auto& at = rows_of(table).position;
            &table == party_ && (column == at->zone || column == at->x || column == at->y)) {
            const auto part = [&](std::size_t which) {
                return which == column ? given : column_value(table, which, Maybe::just(1));
            };
            const std::size_t landings = landings_.size();
            Maybe places = move_party(cells_of(part(at->zone), part(at->x), part(at->y)));
            landings_.resize(landings); // The other two columns may be about to change.
            return places;
        }
        const Maybe rows = rows_named(target);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            store(table, column, rows[i], given, value);
        }
    }
    return Maybe::just(place_);
}

Maybe Reach::run_update(const binder::Update& update) {
    const catalog::Table& table = *update.target->table;
    Maybe after = Maybe::just(place_);
    if (table.form != catalog::Table::Form::stored) {
        throw TooHard();
    }
    each_row(*update.target, update.where, [&](RowMatch match) {
        std::map<std::size_t, Maybe> parts;
        std::optional<Maybe> cells;
        const auto& at = rows_of(table).position;
        for (const auto& [column, value] : update.assignments) {
            if (!column) {
                cells = stored_value(*value);
            } else if (at && (column == at->zone || column == at->x || column == at->y)) {
                parts[*column] = stored_value(*value);
            } else {
                store(table, *column, match.row, stored_value(*value), *value);
            }
        }
        if (!parts.empty() && &table != party_) {
            for (const auto& [column, value] : update.assignments) {
                if (column && parts.contains(*column)) {
                    store(table, *column, match.row, parts[*column], *value);
                }
            }
        } else if (!parts.empty()) {
            const auto part = [&](std::size_t which) {
                return parts.contains(which) ? parts[which] : column_value(table, which, Maybe::just(1));
            };
            cells = cells_of(part(at->zone), part(at->x), part(at->y));
        }
        if (cells && &table == party_) {
            after = match.is_certain ? Maybe{} : after;
            merge_places(after, move_party(*cells));
        } else if (cells) {
            store_cell(table, match.row, *cells);
        }
    });
    return after;
}

} // namespace rpgdb::analysis
