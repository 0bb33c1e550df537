#include "dbms/query/functions.hpp"
#include "grammar/limits.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

namespace rpgdb::query {
namespace {

bool is_like(std::string_view subject, std::string_view pattern, std::optional<char32_t> escape) {
    // After a mismatch, the last % takes one more letter. No earlier one ever needs to.
    std::optional<std::pair<std::string_view, std::string_view>> retry;
    while (!subject.empty() || !pattern.empty()) {
        bool matched = false;
        if (!pattern.empty()) {
            char32_t wanted = text::take_letter(pattern);
            const bool escaped = wanted == escape && !pattern.empty();
            wanted = escaped ? text::take_letter(pattern) : wanted;
            if (wanted == '%' && !escaped) {
                retry.emplace(subject, pattern);
                continue;
            }
            matched = !subject.empty() &&
                      (text::lower(text::take_letter(subject)) == text::lower(wanted) || (wanted == '_' && !escaped));
        }
        if (!matched) {
            if (!retry || retry->first.empty()) {
                return false;
            }
            storage::heed_interrupt();
            text::take_letter(retry->first);
            std::tie(subject, pattern) = *retry;
        }
    }
    return true;
}

storage::Value like(storage::Arguments arguments) {
    const std::u32string escape = arguments.size() > 2 ? text::letters(arguments[2].bytes()) : U"";
    if (arguments.size() > 2 && escape.size() != 1) {
        throw Error("ESCAPE takes one letter");
    }
    return is_like(arguments[0].bytes(), arguments[1].bytes(), escape.empty() ? std::nullopt : std::optional(escape[0]))
               ? 1
               : 0;
}

storage::Value repeat(storage::Arguments arguments) {
    const std::string_view part = arguments[0].bytes();
    if (static_cast<double>(part.size()) * arguments[1].real() > limits::statement_bytes) {
        throw Error(fmt::format("repeat() makes {} MiB at most", limits::statement_bytes >> 20U));
    }
    std::string whole;
    for (std::int64_t i = 0; !part.empty() && i < arguments[1].integer(); ++i) {
        whole += part;
    }
    return whole;
}

storage::Value truth(storage::Arguments arguments) {
    const storage::Value value = arguments[0].value();
    const auto* words = std::get_if<std::string>(&value);
    if (words == nullptr) {
        return arguments[0].real() != 0 ? 1 : 0;
    }
    const std::string word = text::lower(text::trim(*words));
    if (word != "true" && word != "false" && word != "1" && word != "0") {
        throw Error(fmt::format("'{}' is neither true nor false", *words));
    }
    return word == "true" || word == "1" ? 1 : 0;
}

} // namespace

void define_text_functions(storage::Connection& connection) {
    define_function(connection, "rpgdb_lower", 1, [](storage::Arguments all) { return text::lower(all[0].bytes()); });
    define_function(connection, "rpgdb_upper", 1, [](storage::Arguments all) { return text::upper(all[0].bytes()); });
    define_function(connection, "rpgdb_like", storage::any_arity, like);
    define_function(connection, "rpgdb_repeat", 2, repeat);
    define_function(connection, "rpgdb_truth", 1, truth);
}

} // namespace rpgdb::query
