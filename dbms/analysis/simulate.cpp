#include "dbms/analysis/simulate.hpp"

#include "dbms/analysis/histogram.hpp"
#include "dbms/analysis/trial.hpp"
#include "dbms/binder/simulate.hpp"
#include "dbms/compiler/compiler.hpp"
#include "dbms/query/sql.hpp"
#include "dbms/query/statements.hpp"
#include "dbms/query/table_function.hpp"
#include "grammar/overloaded.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace rpgdb::analysis {
namespace {

using binder::Simulation;

constexpr std::int64_t most_runs = 100'000'000;
constexpr std::size_t most_simulated_cases = 100'000;

storage::Value sql_value(query::World& world, const binder::Expr& expr) {
    return query::rows_of(world, "SELECT " + query::SqlWriter().expression(expr), 1).front().front();
}

std::int64_t whole_number(query::World& world, const binder::Expr& expr, std::int64_t high, std::string_view what) {
    const storage::Value value = sql_value(world, expr);
    const auto* number = std::get_if<std::int64_t>(&value);
    if (number == nullptr || *number < 0 || *number > high) {
        throw Error(expr.span, fmt::format("{} must lie in 0..{}", what, high));
    }
    return *number;
}

/// Machine words as the values of one column, and back.
class WordCoder {
public:
    WordCoder(const catalog::Catalog& catalog, const catalog::Type& type) : kind_(type.kind) {
        if (type.is(catalog::Type::Kind::ref)) {
            names_ = catalog.keys(type.table);
        }
    }

    void learn_texts(const image::Image& image) {
        for (std::size_t i = 0; kind_ == catalog::Type::Kind::text && i < image.texts.size(); ++i) {
            names_.push_back(image.texts[i].content);
        }
    }

    [[nodiscard]] bool is_named() const {
        return kind_ == catalog::Type::Kind::ref || kind_ == catalog::Type::Kind::text;
    }

    [[nodiscard]] storage::Value value(std::int16_t word) const {
        if (word == (is_named() ? 0 : image::null_number)) {
            return {};
        }
        return is_named() ? storage::Value(names_.at(word - 1)) : std::int64_t{word};
    }

    [[nodiscard]] std::optional<std::int16_t> word(const storage::Value& value) const {
        const auto* number = std::get_if<std::int64_t>(&value);
        if (number != nullptr && *number >= -32767 && *number <= 32767) {
            return static_cast<std::int16_t>(*number);
        }
        const auto name = std::find(names_.begin(), names_.end(), storage::to_text(value));
        return name == names_.end() ? std::nullopt
                                    : std::optional(static_cast<std::int16_t>(name - names_.begin() + 1));
    }

private:
    catalog::Type::Kind kind_;
    std::vector<std::string> names_;
};

/// Every combination of the variables' values, the last changing fastest. It gives the numbers their ranges.
std::vector<Trial::Case> cases_of(query::World& world, Simulation& simulation, const std::vector<WordCoder>& coders) {
    std::vector<Trial::Case> cases(1);
    for (std::size_t i = 0; i < simulation.variables.size(); ++i) {
        binder::Variable& variable = *simulation.variables[i];
        const std::string sql = query::SqlWriter().select(*simulation.values[i]);
        std::vector<std::int16_t> words;
        for (const auto& row :
             query::rows_of(world, fmt::format("SELECT * FROM ({}) LIMIT {}", sql, most_simulated_cases + 1), 1)) {
            const auto word = coders[i].word(row.front());
            if (!word) {
                throw Error(simulation.values[i]->span,
                            fmt::format("{} cannot be {}", variable.name, storage::to_literal(row.front())),
                            "rules take keys, booleans and numbers in -32767..32767");
            }
            words.push_back(*word);
        }
        if (cases.size() * words.size() > most_simulated_cases) {
            throw Error(variable.span,
                        fmt::format("the variables have more than {} combinations", most_simulated_cases));
        }
        if (variable.domain.type.is(catalog::Type::Kind::integer) && !words.empty()) {
            const auto [low, high] = std::minmax_element(words.begin(), words.end());
            variable.domain.range = {*low, *high};
        }
        for (const Trial::Case& shorter : std::exchange(cases, {})) {
            for (const std::int16_t word : words) {
                cases.emplace_back(shorter).arguments.push_back(word);
            }
        }
    }
    return cases;
}

std::vector<machine::ScriptLine> script_of(query::World& world, const Simulation::Script& script,
                                           const Trial::Case& each, const std::vector<WordCoder>& coders) {
    std::vector<binder::ExprPtr> arguments;
    for (std::size_t i = 0; i < each.arguments.size(); ++i) {
        arguments.push_back(binder::make(binder::Literal{coders[i].value(each.arguments[i])},
                                         script.text->parameters[i]->domain.type, script.text->span));
    }
    const storage::Value value =
        sql_value(world, *binder::make(binder::Apply{script.text}, script.text->body->type, {}, arguments));
    if (storage::is_null(value)) {
        throw Error(script.text->span, "the script is NULL");
    }
    return machine::parse_script(storage::to_text(value));
}

Trial::Preference preference_for(const ast::Name& option, const image::Image& image) {
    using Kind = Trial::Preference::Kind;
    if (!option.quoted && (option.text == "random" || option.text == "cancel")) {
        return {option.text == "random" ? Kind::random : Kind::cancel};
    }
    Trial::Preference preference;
    std::set<std::string> known;
    for (const std::vector<std::string>& list : image.names) {
        std::vector<char>& is_named = preference.is_named.emplace_back(1);
        for (const std::string& name : list) {
            is_named.push_back(static_cast<char>(*known.insert(text::lower(name)).first == option.text));
        }
    }
    if (!known.contains(option.text)) {
        throw Error(option.span, fmt::format("no menu has an option '{}'", option.text),
                    suggest(option.text, {known.begin(), known.end()}));
    }
    return preference;
}

Trial compile_trial(query::World& world, Simulation& simulation, const std::vector<WordCoder>& coders) {
    const std::int64_t runs = whole_number(world, *simulation.runs, most_runs, "the number of runs");
    std::vector<Trial::Case> cases = cases_of(world, simulation, coders);
    if (runs * std::ssize(cases) > most_runs) {
        throw Error(simulation.runs->span, fmt::format("that is {} runs in all, and a SIMULATE makes {} at most",
                                                       runs * std::ssize(cases), most_runs));
    }

    std::vector<compiler::Entry> entries;
    for (const Simulation::Stage& stage : simulation.stages) {
        std::visit(Overloaded{[&](const binder::Procedure& procedure) { entries.emplace_back(&procedure); },
                              [&](const std::shared_ptr<const binder::Function>& measure) {
                                  entries.emplace_back(measure.get());
                              },
                              [&](const Simulation::Script& script) {
                                  for (Trial::Case& each : cases) {
                                      each.scripts.push_back(script_of(world, script, each, coders));
                                  }
                              }},
                   stage);
    }
    for (const Simulation::Preference& preference : simulation.policy) {
        if (preference.when) {
            entries.emplace_back(preference.when.get());
        }
    }
    world.check();
    compiler::HostFunctions host =
        compiler::compile_with(world.catalog(), world.program(), {.art = false, .proved = true}, entries);

    Trial trial{.program = machine::Program(std::move(host.image), machine::Audience::none), .cases = std::move(cases)};
    trial.runs = runs;
    trial.seed = simulation.seed ? whole_number(world, *simulation.seed, INT64_MAX, "the seed") : 1;
    auto entry = host.functions.begin();
    std::size_t scripts = 0;
    for (const Simulation::Stage& stage : simulation.stages) {
        if (std::holds_alternative<binder::Procedure>(stage)) {
            trial.stages.emplace_back(Trial::Do{*entry++});
        } else if (std::holds_alternative<Simulation::Script>(stage)) {
            trial.stages.emplace_back(Trial::Play{scripts++});
        } else {
            trial.stages.emplace_back(Trial::Measure{*entry++});
            ++trial.measures;
        }
    }
    for (const auto& [option, when] : simulation.policy) {
        trial.policy.push_back(preference_for(option, trial.program.image()));
        trial.policy.back().when = when ? std::optional(*entry++) : std::nullopt;
    }
    return trial;
}

/// The measures of all runs. Threads take runs in order, a batch at a time, and finish what they have taken; so the
/// failure that is thrown is that of the first run to fail, however many threads there are.
std::vector<std::int16_t> play_all(const Trial& trial, const Simulating& how) {
    using Clock = std::chrono::steady_clock;
    const std::size_t total = trial.runs * trial.cases.size();
    const std::size_t threads = std::clamp<std::size_t>(
        how.threads > 0 ? how.threads : std::thread::hardware_concurrency(), 1, std::clamp<std::size_t>(total, 1, 256));
    const std::size_t batch = std::clamp<std::size_t>(total / threads / 64, 1, 256);
    std::vector<std::int16_t> measures(total * trial.measures);
    std::atomic<std::size_t> next = 0;
    std::mutex lock;
    std::optional<FailedRun> failure;

    const auto work = [&](const std::stop_token& stop, const std::function<void(std::size_t)>& between_runs) {
        Runner runner(trial);
        try {
            for (std::size_t first = 0; (first = next.fetch_add(batch)) < total;) {
                for (std::size_t run = first; run < std::min(first + batch, total) && !stop.stop_requested(); ++run) {
                    runner.play(run, std::span(measures).subspan(run * trial.measures, trial.measures));
                }
                between_runs(first);
            }
        } catch (const FailedRun& failed) {
            next = total;
            const std::lock_guard held(lock);
            failure = failure && failure->index < failed.index ? *failure : failed;
        }
    };
    std::vector<std::jthread> others;
    while (others.size() + 1 < threads) {
        others.emplace_back([&](const std::stop_token& stop) { work(stop, [](std::size_t) {}); });
    }
    work({}, [&, told = Clock::now()](std::size_t done) mutable {
        storage::heed_interrupt();
        if (how.progress && Clock::now() - told > std::chrono::milliseconds(100)) {
            told = Clock::now();
            how.progress(done, total);
        }
    });
    for (std::jthread& other : others) {
        other.join();
    }
    if (how.progress) {
        how.progress(total, total);
    }
    if (failure) {
        throw FailedRun(*failure);
    }
    return measures;
}

void run_simulation(query::World& world, Simulation& simulation, const Simulating& how) {
    std::vector<WordCoder> coders;
    for (const catalog::Column& column : simulation.columns) {
        coders.emplace_back(world.catalog(), column.domain.type);
    }
    Trial trial = compile_trial(world, simulation, coders);
    if (simulation.resumes) {
        if (!world.catalog().in_play() || !how.state_in_play) {
            throw Error(simulation.span, "no game is in play", "use rpgdb play -c, or rpgdb query --resume SAVE");
        }
        trial.first_state = how.state_in_play(world, trial.program.image());
    }
    const std::size_t variables = simulation.variables.size();
    std::vector<std::int16_t> measures;
    try {
        measures = play_all(trial, how);
    } catch (const FailedRun& failed) {
        std::string run = fmt::format("run {}", failed.index % trial.runs + 1);
        for (std::size_t i = 0; i < variables; ++i) {
            run += fmt::format(", {} {}", simulation.columns[i].name,
                               storage::to_text(coders[i].value(trial.cases[failed.index / trial.runs].arguments[i])));
        }
        throw Error(simulation.runs->span, fmt::format("{}: {}", run, failed.message), failed.hint);
    }
    for (WordCoder& coder : coders) {
        coder.learn_texts(trial.program.image());
    }
    for (std::size_t i = 0; how.chart && simulation.stands_alone && i < trial.measures && !measures.empty(); ++i) {
        std::map<std::int16_t, std::size_t> counts;
        for (std::size_t at = i; at < measures.size(); at += trial.measures) {
            ++counts[measures[at]];
        }
        Tally tally;
        for (const auto& [word, count] : counts) {
            tally.emplace_back(coders[variables + 1 + i].value(word), count);
        }
        how.chart(histogram(simulation.columns[variables + 1 + i], tally));
    }
    simulation.read_row = [coders = std::move(coders), measures = std::move(measures), cases = std::move(trial.cases),
                           runs = trial.runs, width = trial.measures, variables](std::size_t index, storage::Row& row) {
        if (index >= runs * cases.size()) {
            return false;
        }
        for (std::size_t i = 0; i < variables; ++i) {
            row[i] = coders[i].value(cases[index / runs].arguments[i]);
        }
        row[variables] = static_cast<std::int64_t>(index % runs + 1);
        for (std::size_t i = 0; i < width; ++i) {
            row[variables + 1 + i] = coders[variables + 1 + i].value(measures[index * width + i]);
        }
        return true;
    };
}

} // namespace

Simulating& simulating() {
    static Simulating how;
    return how;
}

void add_simulations(query::World& world) {
    query::TableFunction rows{"simulation", {query::required("id", {catalog::Type::Kind::integer})}};
    while (rows.columns.size() < Simulation::most_columns) {
        // This type is SQL's BLOB, which leaves every value as it is.
        rows.columns.push_back(query::optional(fmt::format("c{}", rows.columns.size()), {catalog::Type::Kind::png}));
    }
    rows.start = [&world](const storage::Row& arguments) -> query::Generator {
        Simulation& simulation = Simulation::find(std::get<std::int64_t>(arguments.front()));
        if (!simulation.read_row) {
            run_simulation(world, simulation, simulating());
        }
        return [&simulation, next = std::size_t{0}](storage::Row& row) mutable {
            return simulation.read_row(next++, row);
        };
    };
    query::define_rows(world.connection(), std::move(rows));
}

} // namespace rpgdb::analysis
