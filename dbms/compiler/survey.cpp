#include "dbms/compiler/survey.hpp"

#include "grammar/overloaded.hpp"

namespace rpgdb::compiler {

namespace {

class Surveyor {
public:
    explicit Surveyor(const binder::Program& program) : program_(program) {}

    void reach(const binder::Block& block) {
        if (seen_.insert(&block).second) {
            waiting_.push_back(&block);
        }
    }

    void reach_event(const std::string& name) {
        if (const auto event = program_.events.find(name); event != program_.events.end()) {
            for (const binder::Rule& rule : event->second.rules) {
                note({rule.condition});
                reach(rule.body);
            }
        }
    }

    Survey finish() {
        while (!waiting_.empty()) {
            const binder::Block& block = *waiting_.back();
            waiting_.pop_back();
            for (const binder::Action& action : block) {
                visit(action);
            }
        }
        return found_;
    }

private:
    void note_column(const catalog::Table* table, std::size_t column) {
        if (table != nullptr && table->form == catalog::Table::Form::stored) {
            found_.written.emplace(table->name, column);
        }
    }

    void note_target(const binder::Expr& target) {
        if (const auto* column = target.as<binder::ColumnOf>()) {
            note_column(column->source->table, column->column);
        } else if (const auto* field = target.as<binder::Field>()) {
            note_column(field->table, field->column);
        } else if (target.as<binder::CellPart>() != nullptr) {
            found_.edits_map = true;
        } else if (target.as<binder::Call>() != nullptr) {
            for (const binder::ExprPtr& part : target.operands) {
                note_target(*part);
            }
        }
    }

    void note_update(const binder::Update& update) {
        note_rows({update.target, update.where});
        for (const binder::Assignment& assignment : update.assignments) {
            note({assignment.value});
            if (assignment.column) {
                note_column(update.target->table, *assignment.column);
            } else if (const auto position = catalog::position_in(update.target->columns)) {
                for (const std::size_t column : {position->zone, position->x, position->y}) {
                    note_column(update.target->table, column);
                }
            }
        }
    }

    void note_search(const binder::SourcePtr& source) {
        if (source && source->table != nullptr) {
            found_.searched.insert(source->table->name);
        }
    }

    void note_node(const binder::Expr& expr) {
        if (const auto* literal = expr.as<binder::Literal>(); literal != nullptr && !expr.type.table.empty()) {
            found_.named.emplace(expr.type.table, storage::to_text(literal->value));
        } else if (const auto* of = expr.as<binder::ColumnOf>(); of != nullptr && of->source->table != nullptr) {
            found_.read.emplace(of->source->table->name, of->column);
        } else if (const auto* field = expr.as<binder::Field>()) {
            found_.read.emplace(field->table->name, field->column);
        } else if (const auto* apply = expr.as<binder::Apply>()) {
            if (functions_.insert(apply->function.get()).second) {
                note({apply->function->body});
            }
        } else if (const auto* subquery = expr.as<binder::Subquery>()) {
            for (const binder::SourcePtr& source : subquery->select->arms.at(0).from) {
                note_search(source);
            }
        }
    }

    void note(std::initializer_list<binder::ExprPtr> values) { note(std::span(values)); }

    void note(std::span<const binder::ExprPtr> values) {
        for (const binder::ExprPtr& value : values) {
            binder::walk(value, [this](const binder::Expr& expr) {
                note_node(expr);
                return true;
            });
        }
    }

    void note_rows(const binder::Rows& rows) {
        note_search(rows.source);
        note({rows.where, rows.limit});
        for (const binder::OrderTerm& term : rows.order_by) {
            note({term.expr});
        }
    }

    // Every action is listed, so that a new one cannot be forgotten.
    void visit(const binder::Action& action) {
        std::visit(Overloaded{
                       [&](const binder::Update& update) { note_update(update); },
                       [&](const binder::Let& let) { note({let.value}); },
                       [&](const binder::Set& set) {
                           note_target(*set.target);
                           note({set.target, set.value});
                       },
                       [&](const binder::If& choice) {
                           for (const binder::Branch& branch : choice.branches) {
                               note({branch.condition});
                               reach(branch.body);
                           }
                           reach(choice.otherwise);
                       },
                       [&](const binder::Choose& menu) {
                           for (const binder::Option& option : menu.options) {
                               note_rows(option.rows);
                               note(option.label.values);
                               reach(option.body);
                           }
                           reach(menu.otherwise);
                       },
                       [&](const binder::ForRows& loop) {
                           note_rows(loop.rows);
                           reach(loop.body);
                       },
                       [&](const binder::ForRange& loop) {
                           note({loop.low, loop.high});
                           reach(loop.body);
                       },
                       [&](const binder::While& loop) {
                           note({loop.condition});
                           reach(loop.body);
                       },
                       [&](const binder::CallProcedure& call) {
                           note(call.arguments);
                           reach(program_.procedures.at(call.procedure).body);
                       },
                       [&](const binder::Raise& raise) {
                           note(raise.arguments);
                           reach_event(raise.event);
                           if (raise.later) {
                               found_.queued.insert(raise.event);
                           }
                       },
                       [&](const binder::Say& say) { note(say.text.values); },
                       [&](const binder::Ask& ask) {
                           note({ask.low, ask.high});
                       },
                       [&](const binder::Draw& draw) {
                           note({draw.picture, draw.column, draw.y});
                       },
                       [&](const binder::DrawMap& map) {
                           note({map.corner, map.columns, map.rows, map.column, map.y});
                       },
                       [&](const binder::Print& print) {
                           note(print.text.values);
                           note({print.line, print.column, print.width});
                       },
                       [&](const binder::Sound& sound) {
                           note({sound.pitch, sound.length});
                       },
                       [&](const binder::Log& log) { note(log.values); },
                       [](binder::Return) {},
                       [](binder::Stop) {},
                       [](binder::Finish) {},
                       [](binder::Clear) {},
                   },
                   action.node);
    }

    const binder::Program& program_;
    std::set<const binder::Block*> seen_;
    std::vector<const binder::Block*> waiting_;
    std::set<const binder::Function*> functions_;
    Survey found_;
};

} // namespace

Survey survey(const binder::Program& program, Reach reach, const binder::Block* aside) {
    Surveyor surveyor(program);
    if (aside != nullptr) {
        surveyor.reach(*aside);
    }
    for (const char* event : {"start", "command", "tick", "draw"}) {
        surveyor.reach_event(event);
    }
    if (reach == Reach::everything) {
        for (const auto& [name, event] : program.events) {
            surveyor.reach_event(name);
        }
        for (const auto& [name, procedure] : program.procedures) {
            surveyor.reach(procedure.body);
        }
    }
    return surveyor.finish();
}

} // namespace rpgdb::compiler
