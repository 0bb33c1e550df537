#include "dbms/compiler/compiler.hpp"

#include "dbms/compiler/assets.hpp"
#include "dbms/compiler/unit.hpp"
#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::compiler {

namespace {

template <class Definitions>
const auto& named(const Definitions& definitions, std::string_view kind, const ast::Name& name) {
    const auto found = definitions.find(name.text);
    if (found == definitions.end()) {
        std::vector<std::string> names;
        names.reserve(definitions.size());
        for (const auto& definition : definitions) {
            names.push_back(definition.first);
        }
        throw Error(name.span, fmt::format("there is no {} '{}'", kind, name.text), suggest(name.text, names));
    }
    return found->second;
}

std::vector<image::Address> addresses(Unit& unit, const TermPtr& locals) {
    std::vector<image::Address> found;
    for (const TermPtr& word : words_of(locals)) {
        found.push_back(static_cast<image::Address>(unit.assembler().value(word->instruction.operands[0])));
    }
    return found;
}

/// After linking.
image::Function way_into(Unit& unit, const Routine& routine, bool has_result) {
    image::Function function{unit.assembler().far_address(routine.start)};
    for (const TermPtr& parameter : routine.parameters) {
        auto& words = has_result && &parameter == &routine.parameters.back() ? function.results : function.arguments;
        const std::vector<image::Address> more = addresses(unit, parameter);
        words.insert(words.end(), more.begin(), more.end());
    }
    return function;
}

const Routine& pure_function(Unit& unit, const binder::Function& function) {
    const Routine& routine = unit.function(function);
    if (routine.effect) {
        throw Error(*routine.effect, fmt::format("{} rolls dice, so it has no one answer", function.name));
    }
    return routine;
}

image::Image build_game(Unit& unit) {
    Content& content = unit.content();
    content.translate_with(unit.options().translate);
    unit.view();
    const auto [start, resume, aside] = unit.main_loop();

    image::Image image;
    image.title =
        content.translated(plain_text(storage::to_text(game_setting(content, "title")), "game.title"), "game.title");
    const storage::Value edits = game_setting(content, "map_edits");
    if (const auto* capacity = std::get_if<std::int64_t>(&edits); capacity != nullptr && content.survey().edits_map) {
        image.edits.capacity = static_cast<int>(std::clamp<std::int64_t>(*capacity, 0, 255));
    }
    if (const catalog::Table* messages = content.catalog().find_table("messages")) {
        for (int row = 1; row <= content.row_count(*messages); ++row) {
            image.messages[storage::to_text(content.rows(*messages)[row - 1][messages->key.at(0)])] =
                content.encode_field(*messages, row, messages->column({"text"}))[0];
        }
    }
    unit.link(image);
    image.start = unit.assembler().far_address(start);
    image.resume = unit.assembler().far_address(resume);
    image.aside = unit.assembler().far_address(aside);
    image.is_real_time = is_real_time(content);
    image.zones = build_zones(content);
    image.verbs = build_verbs(content);
    image.pictures.resize(content.row_count(content.table("pictures")));
    if (unit.options().art) {
        add_art(content, image);
    }
    return image;
}

/// An event that has this rule and no other.
binder::Event event_of_rule(const binder::Program& program, const ast::Name& name) {
    std::map<std::string, std::pair<const binder::Event*, const binder::Rule*>> rules;
    for (const auto& [event_name, event] : program.events) {
        for (const binder::Rule& rule : event.rules) {
            rules[rule.name] = {&event, &rule};
        }
    }
    const auto [event, rule] = named(rules, "rule", name);
    return {event->name, event->parameters, {*rule}, event->span};
}

} // namespace

void check(const catalog::Catalog& catalog, const binder::Program& program) {
    Unit unit(catalog, program, survey(program, Reach::everything), Knowledge::declarations, {.logs = true});
    unit.view();
    for (const auto& [name, event] : program.events) {
        unit.event(event, {});
    }
    for (const auto& [name, procedure] : program.procedures) {
        unit.procedure(procedure, {});
    }
    if (catalog.find_table("verbs") != nullptr) {
        unit.main_loop();
    }
}

image::Image compile(const catalog::Catalog& catalog, const binder::Program& program, const Options& options) {
    if (!options.proved) {
        check(catalog, program);
    }
    Unit unit(catalog, program, survey(program, Reach::from_machine_events, options.aside), Knowledge::rows, options);
    return build_game(unit);
}

HostFunctions compile_with(const catalog::Catalog& catalog, const binder::Program& program, Options options,
                           const std::vector<Entry>& entries) {
    // A procedure returns to Image::aside, which has only to raise the events that wait.
    const binder::Block nothing;
    options.aside = &nothing;
    binder::Block actions;
    for (const Entry& entry : entries) {
        if (const auto* const* procedure = std::get_if<const binder::Procedure*>(&entry)) {
            actions.insert(actions.end(), (*procedure)->body.begin(), (*procedure)->body.end());
        }
    }
    if (!options.proved) {
        check(catalog, program);
    }
    Unit unit(catalog, program, survey(program, Reach::from_machine_events, &actions), Knowledge::rows, options);
    unit.view();
    std::vector<const Routine*> routines;
    routines.reserve(entries.size());
    for (const Entry& entry : entries) {
        const auto* const* procedure = std::get_if<const binder::Procedure*>(&entry);
        routines.push_back(procedure != nullptr ? &unit.procedure(**procedure, {})
                                                : &pure_function(unit, *std::get<const binder::Function*>(entry)));
        if (routines.back()->drawing) {
            throw Error(*routines.back()->drawing, "this works only while the view is being drawn");
        }
    }
    HostFunctions host{build_game(unit)};
    for (std::size_t i = 0; i < entries.size(); ++i) {
        host.functions.push_back(
            way_into(unit, *routines[i], std::holds_alternative<const binder::Function*>(entries[i])));
    }
    return host;
}

HostFunctions compile_functions(const catalog::Catalog& catalog, const binder::Program& program,
                                const std::vector<std::string>& names, const std::optional<Supposition>& supposition) {
    Unit unit(catalog, program, {}, Knowledge::rows);
    if (supposition) {
        const catalog::Table& table = catalog.table(supposition->table);
        unit.content().suppose(table, table.column({supposition->column}), supposition->value);
    }
    std::vector<const Routine*> routines;
    routines.reserve(names.size());
    for (const std::string& name : names) {
        routines.push_back(&pure_function(unit, *named(program.functions, "function", {name})));
    }
    HostFunctions host;
    unit.link(host.image);
    host.image.zones = build_zones(unit.content());
    for (const Routine* routine : routines) {
        host.functions.push_back(way_into(unit, *routine, true));
    }
    return host;
}

std::vector<Listing> explain(const catalog::Catalog& catalog, const binder::Program& program, Definition kind,
                             const ast::Name& name) {
    Unit unit(catalog, program, survey(program, Reach::everything), Knowledge::rows);
    const Routine* routine = nullptr;
    switch (kind) {
    case Definition::function: routine = &unit.function(*named(program.functions, "function", name)); break;
    case Definition::procedure: routine = &unit.procedure(named(program.procedures, "procedure", name), {}); break;
    case Definition::event: routine = &unit.event(named(program.events, "event", name), {}); break;
    case Definition::rule: routine = &unit.event(event_of_rule(program, name), {}); break;
    }
    image::Image image;
    unit.link(image);
    std::vector<Listing> listings;
    for (const image::Routine& each : image.routines) {
        const bool is_own_body = kind == Definition::rule && each.name == "rule " + name.text;
        if (is_own_body || each.name == routine->name || each.name.starts_with(routine->name + ",")) {
            listings.insert(listings.begin(), {each.name, disassemble(image, each)});
        }
    }
    return listings;
}

} // namespace rpgdb::compiler
