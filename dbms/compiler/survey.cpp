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
        for (const binder::Assignment& assignment : update.assignments) {
            if (assignment.column) {
                note_column(update.target->table, *assignment.column);
            } else if (const auto position = catalog::position_in(update.target->columns)) {
                for (const std::size_t column : {position->zone, position->x, position->y}) {
                    note_column(update.target->table, column);
                }
            }
        }
    }

    void visit(const binder::Action& action) {
        std::visit(Overloaded{
                       [&](const binder::Update& update) { note_update(update); },
                       [&](const binder::Set& set) { note_target(*set.target); },
                       [&](const binder::If& choice) {
                           for (const binder::Branch& branch : choice.branches) {
                               reach(branch.body);
                           }
                           reach(choice.otherwise);
                       },
                       [&](const binder::Choose& menu) {
                           for (const binder::Option& option : menu.options) {
                               reach(option.body);
                           }
                           reach(menu.otherwise);
                       },
                       [&](const binder::ForRows& loop) { reach(loop.body); },
                       [&](const binder::ForRange& loop) { reach(loop.body); },
                       [&](const binder::While& loop) { reach(loop.body); },
                       [&](const binder::CallProcedure& call) { reach(program_.procedures.at(call.procedure).body); },
                       [&](const binder::Raise& raise) {
                           reach_event(raise.event);
                           if (raise.later) {
                               found_.queued.insert(raise.event);
                           }
                       },
                       [](const auto&) {},
                   },
                   action.node);
    }

    const binder::Program& program_;
    std::set<const binder::Block*> seen_;
    std::vector<const binder::Block*> waiting_;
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
