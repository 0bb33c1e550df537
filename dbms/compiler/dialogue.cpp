// Texts, sounds, maps, menus and questions. The view is drawn before every wait, so the player sees what the question
// is about.
#include "dbms/compiler/actions.hpp"
#include "dbms/compiler/assets.hpp"
#include "dbms/compiler/fields.hpp"
#include "dbms/compiler/lower.hpp"
#include "dbms/compiler/rows.hpp"
#include "dbms/compiler/wording.hpp"
#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

namespace rpgdb::compiler {

using image::Op;
using TypeKind = catalog::Type::Kind;

namespace {

/// A number, or else a text.
TermPtr lower_printed(Scope& scope, const binder::Expr& expr) {
    switch (expr.type.kind) {
    case TypeKind::integer: return lower(scope, expr);
    case TypeKind::boolean:
        return scope.with(lower(scope, expr), [&](const TermPtr& truth) {
            const auto word = [&](const char* text) { return constant(scope.content.phrase(text, scope.owner)); };
            return choice(is_null(truth, expr.type), constant(0), choice(truth, word("true"), word("false")));
        });
    case TypeKind::cell: throw Error(expr.span, "a rule cannot print a cell", "print its zone, x and y");
    case TypeKind::dice: return lower_spelling(scope, expr);
    default: return lower_as(scope, expr, {TypeKind::text});
    }
}

/// Pushes the arguments and the text, and gives the number of arguments. Constants become part of the text.
int push_template(Scope& scope, const binder::Template& text) {
    std::vector<std::string> values(text.values.size());
    int arguments = 0;
    for (std::size_t i = 0; i < text.values.size(); ++i) {
        const bool is_number = text.values[i]->type.is(TypeKind::integer);
        const TermPtr value = lower_printed(scope, *text.values[i]);
        if (const auto known = value->value(); !known) {
            if (arguments == image::max_text_arguments) {
                throw Error(text.values[i]->span,
                            fmt::format("a text holds {} values at most", image::max_text_arguments),
                            "split it in two");
            }
            scope.push(value);
            values[i] = static_cast<char>((is_number ? image::number_mark : image::text_mark) + arguments++);
        } else if (*known != (is_number ? image::null_number : 0)) {
            values[i] = is_number ? std::to_string(*known) : scope.content.text_content(*known);
        }
    }
    scope.push(constant(scope.content.text(worded(scope.content, text, values, scope.owner), scope.owner)));
    return arguments;
}

/// A number that is refused if it is known to lie outside low..high, and is a fault if it turns out to.
TermPtr lower_within(Scope& scope, const binder::Expr& expr, const std::string& role, int low, int high) {
    const TermPtr term = lower_number(scope, expr, role);
    if (term->value() && !term->range().within(low, high)) {
        throw Error(expr.span, fmt::format("{} must lie in {}..{}", role, low, high));
    }
    return fitted(scope, term, {{TypeKind::integer}, ast::Range{low, high}, false, false}, role);
}

/// What a script calls each row: its key, or the last part of it.
std::vector<std::string> option_names(Content& content, const catalog::Table& table) {
    std::vector<std::string> names;
    for (const storage::Row& row : content.rows(table)) {
        names.push_back(table.key.empty() ? std::to_string(names.size() + 1) : storage::to_text(row[table.key.back()]));
    }
    return names;
}

/// An option that has been offered, and whose body is still to be written.
struct Offer {
    Label picked;
    TermPtr row;
};

Offer offer(Scope& scope, const binder::Option& option) {
    const binder::SourcePtr& source = option.rows.source;
    Offer offered{scope.label(), constant(1)};
    const auto offer_row = [&] {
        offered.row = source ? scope.rows.at(source.get()) : offered.row;
        scope.push(offered.row);
        const int arguments = push_template(scope, option.label);
        const int names =
            scope.content.name_list(source ? option_names(scope.content, *source->table) : std::vector{option.name});
        scope.code.emit(Op::offer, arguments, names, offered.picked.symbol);
        offered.picked.facts = scope.facts;
    };
    if (source) {
        each_row(scope, option.rows, During::reading, offer_row);
        return offered;
    }
    Label next = scope.label();
    scope.jump_if(option.rows.where ? lower_condition(scope, *option.rows.where) : constant(1), false, next);
    if (scope.facts.is_reachable()) {
        offer_row();
    }
    scope.place(next);
    return offered;
}

} // namespace

void compile_say(Scope& scope, const binder::Say& say) {
    const int arguments = push_template(scope, say.text);
    scope.code.emit(Op::say, arguments);
}

void compile_print(Scope& scope, const binder::Print& print) {
    const TermPtr line = lower_within(scope, *print.line, "the line of a PRINT", 0, image::label_lines - 1);
    const TermPtr column = lower_within(scope, *print.column, "the column of a PRINT", 0, image::text_columns - 1);
    const TermPtr width =
        lower_within(scope, *print.width, "the width of a PRINT", 0, image::text_columns - column->range().high);
    scope.push(tuple({line, column, width}));
    const int arguments = push_template(scope, print.text);
    scope.code.emit(Op::draw_label, arguments);
}

void compile_sound(Scope& scope, const binder::Sound& sound) {
    scope.push(lower_within(scope, *sound.pitch, "the pitch of a SOUND", 0, image::highest_pitch));
    scope.push(lower_within(scope, *sound.length, "the length of a SOUND", 1, image::longest_sound));
    scope.code.emit(Op::beep);
}

void compile_log(Scope& scope, const binder::Log& log) {
    if (!scope.unit.options().logs) {
        return;
    }
    int words = 0;
    for (std::size_t i = 0; i < log.values.size(); ++i) {
        const catalog::Column& column = log.table->columns[i];
        const TermPtr value = lower_into(scope, *log.values[i], column.domain, log.table->name + "." + column.name);
        if (!value->pure) {
            throw Error(log.values[i]->span, "what is logged may neither roll dice nor fault, as a disk has no log",
                        "compute it with LET, or take the range off the log's column");
        }
        scope.push(value);
        words += static_cast<int>(value->ranges.size());
    }
    scope.code.emit(Op::log, words, scope.unit.log(log.table->name));
}

void compile_draw_map(Scope& scope, const binder::DrawMap& map) {
    Content& content = scope.content;
    const catalog::Table& terrains = content.table("terrains");
    if (content.is_written(terrains, map.tile)) {
        throw Error(fmt::format("a rule changes terrains.{}, so it cannot give the tiles of a map",
                                terrains.columns[map.tile].name));
    }
    image::Bytes tiles(2);
    int side = 0;
    for (int row = 1; content.knows_rows() && row <= content.row_count(terrains); ++row) {
        const int picture = content.encode_field(terrains, row, map.tile)[0];
        const int own = picture == 0 ? side : tile_side(content, picture);
        if (side != 0 && own != side) {
            throw Error(fmt::format("the tiles of terrains.{} differ in size", terrains.columns[map.tile].name));
        }
        side = own;
        tiles.insert(tiles.end(), {static_cast<std::uint8_t>(picture), static_cast<std::uint8_t>(picture >> 8)});
    }
    scope.push(require_value(lower_as(scope, *map.corner, {TypeKind::cell}), *map.corner));
    scope.push(lower_within(scope, *map.columns, "the columns of a map", 1, image::view_width / 8));
    scope.push(lower_within(scope, *map.rows, "the rows of a map", 1, image::view_height / 8));
    scope.push(lower_within(scope, *map.column, "the column of a map", 0, image::view_width / 8 - 1));
    scope.push(lower_within(scope, *map.y, "the y of a map", 0, image::view_height - 1));
    scope.code.emit(Op::draw_map, std::max(side / 8, 1), scope.unit.assembler().add_data(std::move(tiles)));
}

void compile_choose(Scope& scope, const binder::Choose& choose) {
    scope.redraw();
    scope.code.emit(choose.typed ? Op::typed_begin : Op::menu_begin);
    const image::Symbol again = scope.label().symbol;
    scope.code.place(again);
    std::vector<Offer> offers;
    for (const binder::Option& option : choose.options) {
        const int rolls = scope.rolls;
        offers.push_back(offer(scope, option));
        if (scope.rolls != rolls) {
            throw Error(option.label.span, "dice cannot decide whether an option is offered, or how it reads",
                        "roll them before the CHOOSE, with LET");
        }
    }
    scope.code.emit(Op::menu_wait, choose.has_default ? 2 : choose.cancellable || choose.typed ? 1 : 0, again);
    Label end = scope.label();
    compile_block(scope, choose.otherwise);
    for (std::size_t i = 0; i < offers.size(); ++i) {
        const binder::Option& option = choose.options[i];
        scope.jump(end);
        scope.place(offers[i].picked);
        scope.rows[option.rows.source.get()] = offers[i].row;
        compile_block(scope, option.body);
    }
    scope.place(end);
}

void compile_ask(Scope& scope, const binder::Ask& ask) {
    const TermPtr low = scope.keep(lower_number(scope, *ask.low, "the least answer", 0));
    const TermPtr given = lower_number(scope, *ask.high, "the greatest answer");
    // With nothing between the ends the player could never answer.
    const TermPtr high = scope.keep(arithmetic(Op::maximum, given, low));
    scope.redraw();
    const TermPtr answer = operation({Op::ask_number}, {low, high}, {{low->range().low, high->range().high}});
    const binder::Variable& variable = *ask.variable;
    const TermPtr locals = scope.declare(variable, variable.reassigned ? scope.ranges_of(variable) : answer->ranges);
    scope.assign(locals, answer);
}

} // namespace rpgdb::compiler
