// C++ that SQL can call: functions, aggregates, collations and read-only virtual tables.
#pragma once

#include "dbms/storage/connection.hpp"

#include <memory>

struct sqlite3_context;
struct sqlite3_index_info;
struct sqlite3_value;

namespace rpgdb::storage {

/// A value that SQLite owns. It is good until the callback returns.
class Argument {
public:
    explicit Argument(sqlite3_value* handle) : handle_(handle) {}

    [[nodiscard]] bool is_null() const;
    [[nodiscard]] std::int64_t integer() const;
    [[nodiscard]] double real() const;
    /// A text or a blob; the digits of a number.
    [[nodiscard]] std::string_view bytes() const;
    /// Reuses the memory that `value` holds.
    void read(Value& value) const;
    [[nodiscard]] Value value() const;

private:
    sqlite3_value* handle_;
};

class Arguments {
public:
    Arguments(int count, sqlite3_value** handles) : handles_(handles, count) {}

    [[nodiscard]] std::size_t size() const { return handles_.size(); }
    Argument operator[](std::size_t index) const { return Argument(handles_[index]); }

private:
    std::span<sqlite3_value*> handles_;
};

/// Where a callback puts its answer; NULL if it puts none.
class Answer {
public:
    explicit Answer(sqlite3_context* handle) : handle_(handle) {}

    void integer(std::int64_t value) const;
    /// The text must last until the statement ends.
    void lasting_text(std::string_view text) const;
    void value(const Value& value) const;

private:
    sqlite3_context* handle_;
};

inline constexpr int any_arity = -1;

/// The function is not called, and gives NULL, if an argument is NULL.
void define_function(Connection& connection, const char* name, int arity, std::function<Value(Arguments)> function);

class Accumulator {
public:
    virtual ~Accumulator() = default;
    virtual void add(Arguments arguments) = 0;
    virtual Value result() = 0;
};

/// Over no rows, the aggregate is NULL.
void define_aggregate(Connection& connection, const char* name, std::unique_ptr<Accumulator> (*make)());

void define_collation(Connection& connection, const char* name, int (*compare)(std::string_view, std::string_view));

class Scan {
public:
    virtual ~Scan() = default;
    /// `plan` and `arguments` are what VirtualTable::plan asked for. Both say whether there is a row.
    virtual bool start(std::string_view plan, Arguments arguments) = 0;
    virtual bool next() = 0;
    virtual void column(int index, Answer answer) = 0;
    /// The same for a row in every scan of one statement.
    [[nodiscard]] virtual std::int64_t row_id() const = 0;
};

class VirtualTable {
public:
    virtual ~VirtualTable() = default;
    /// As in CREATE TABLE, without the brackets.
    [[nodiscard]] virtual std::string columns() const = 0;
    /// Fills in `info` as xBestIndex does, and gives a note for Scan::start; nothing if that way is impossible.
    [[nodiscard]] virtual std::optional<std::string> plan(sqlite3_index_info& info) = 0;
    [[nodiscard]] virtual std::unique_ptr<Scan> open() = 0;
};

/// The table is eponymous: it leaves no trace in the file.
void define_table(Connection& connection, const std::string& name, std::unique_ptr<VirtualTable> table);

} // namespace rpgdb::storage
