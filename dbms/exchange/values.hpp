// Values as people and spreadsheets spell them. What could mean two things is refused, never guessed.
#pragma once

#include "dbms/catalog/type.hpp"
#include "dbms/exchange/csv.hpp"
#include "dbms/storage/value.hpp"

namespace rpgdb::exchange {

/// The stored form, or NULL. Throws Error, without a place, for what the domain lacks. References are not checked.
[[nodiscard]] storage::Value read_value(const Content& content, const catalog::Domain& domain,
                                        const Dialect& dialect = {});

/// Not for NULL.
[[nodiscard]] std::string spell_value(const storage::Value& value, const catalog::Type& type);
void write_value(CsvWriter& line, const storage::Value& value, const catalog::Type& type);

/// Finds the narrowest type that changes none of a column's values. 08123 is a text, as a number would lose its zero.
class TypeGuess {
public:
    void see(const Field& field, const Dialect& dialect);

    [[nodiscard]] bool is_empty() const { return values_ == 0; }
    [[nodiscard]] catalog::Type type() const;
    /// The first value that made a column of mostly numbers a column of texts.
    [[nodiscard]] std::optional<Field> odd_one() const;

private:
    std::size_t values_ = 0;
    std::size_t integers_ = 0;
    std::size_t reals_ = 0;
    std::size_t booleans_ = 0;
    std::size_t dice_ = 0;
    /// An integer that a REAL would round.
    bool long_integer_ = false;
    bool large_for_dice_ = false;
    std::optional<Field> first_other_;
};

} // namespace rpgdb::exchange
