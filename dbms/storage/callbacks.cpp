#include "dbms/storage/callbacks.hpp"

#include "grammar/overloaded.hpp"

#include <sqlite3.h>

namespace rpgdb::storage {
namespace {

/// What SQLite keeps for a callback, and deletes with the connection.
template <class T>
struct Registered {
    Connection& connection;
    T callback;

    static Registered& of(void* data) { return *static_cast<Registered*>(data); }
    static void destroy(void* data) { delete &of(data); }
};

template <class Work>
int guarded(Connection& connection, Work work) noexcept {
    try {
        work();
        return SQLITE_OK;
    } catch (...) {
        connection.keep_exception();
        return SQLITE_ERROR;
    }
}

template <class Work>
void guarded(Connection& connection, sqlite3_context* context, Work work) noexcept {
    if (guarded(connection, work) != SQLITE_OK) {
        sqlite3_result_error_code(context, SQLITE_ERROR);
    }
}

constexpr int function_flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_DIRECTONLY;

using FunctionData = Registered<std::function<Value(Arguments)>>;
using AggregateData = Registered<std::unique_ptr<Accumulator> (*)()>;
using TableData = Registered<std::unique_ptr<VirtualTable>>;

void call_function(sqlite3_context* context, int count, sqlite3_value** values) {
    for (int i = 0; i < count; ++i) {
        if (sqlite3_value_type(values[i]) == SQLITE_NULL) {
            return;
        }
    }
    FunctionData& data = FunctionData::of(sqlite3_user_data(context));
    guarded(data.connection, context, [&] { Answer(context).value(data.callback({count, values})); });
}

struct AggregateSlot {
    Accumulator* accumulator;
};

void add_to_aggregate(sqlite3_context* context, int count, sqlite3_value** values) {
    AggregateData& data = AggregateData::of(sqlite3_user_data(context));
    guarded(data.connection, context, [&] {
        auto* slot = static_cast<AggregateSlot*>(sqlite3_aggregate_context(context, sizeof(AggregateSlot)));
        if (slot == nullptr) {
            throw std::bad_alloc();
        }
        if (slot->accumulator == nullptr) {
            slot->accumulator = data.callback().release();
        }
        slot->accumulator->add({count, values});
    });
}

void finish_aggregate(sqlite3_context* context) {
    const auto* slot = static_cast<AggregateSlot*>(sqlite3_aggregate_context(context, 0));
    if (const std::unique_ptr<Accumulator> accumulator{slot == nullptr ? nullptr : slot->accumulator}) {
        guarded(AggregateData::of(sqlite3_user_data(context)).connection, context,
                [&] { Answer(context).value(accumulator->result()); });
    }
}

struct OpenTable : sqlite3_vtab {
    TableData& data;
};

struct OpenScan : sqlite3_vtab_cursor {
    Connection& connection;
    std::unique_ptr<Scan> scan;
    bool has_row = false;
};

OpenScan& scan_of(sqlite3_vtab_cursor* cursor) {
    return *static_cast<OpenScan*>(cursor);
}

const sqlite3_module table_module{
    .xConnect =
        [](sqlite3* database, void* registered, int, const char* const*, sqlite3_vtab** table, char**) {
            TableData& data = TableData::of(registered);
            return guarded(data.connection, [&] {
                if (sqlite3_declare_vtab(database, ("CREATE TABLE x(" + data.callback->columns() + ")").c_str()) !=
                    SQLITE_OK) {
                    data.connection.fail();
                }
                *table = new OpenTable{{}, data};
            });
        },
    .xBestIndex =
        [](sqlite3_vtab* table, sqlite3_index_info* info) {
            TableData& data = static_cast<OpenTable*>(table)->data;
            std::optional<std::string> plan;
            const int code = guarded(data.connection, [&] { plan = data.callback->plan(*info); });
            if (plan) {
                info->idxStr = sqlite3_mprintf("%s", plan->c_str());
                info->idxNum = static_cast<int>(plan->size());
                info->needToFreeIdxStr = 1;
            }
            return plan || code != SQLITE_OK ? code : SQLITE_CONSTRAINT;
        },
    .xDisconnect =
        [](sqlite3_vtab* table) {
            delete static_cast<OpenTable*>(table);
            return SQLITE_OK;
        },
    .xOpen =
        [](sqlite3_vtab* table, sqlite3_vtab_cursor** cursor) {
            TableData& data = static_cast<OpenTable*>(table)->data;
            return guarded(data.connection, [&] {
                *cursor = new OpenScan{{}, data.connection, data.callback->open()};
            });
        },
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
            delete &scan_of(cursor);
            return SQLITE_OK;
        },
    .xFilter =
        [](sqlite3_vtab_cursor* cursor, int length, const char* plan, int count, sqlite3_value** values) {
            OpenScan& open = scan_of(cursor);
            return guarded(open.connection, [&] {
                open.has_row = open.scan->start({plan, static_cast<std::size_t>(length)}, {count, values});
            });
        },
    .xNext =
        [](sqlite3_vtab_cursor* cursor) {
            OpenScan& open = scan_of(cursor);
            return guarded(open.connection, [&] { open.has_row = open.scan->next(); });
        },
    .xEof = [](sqlite3_vtab_cursor* cursor) { return scan_of(cursor).has_row ? 0 : 1; },
    .xColumn =
        [](sqlite3_vtab_cursor* cursor, sqlite3_context* context, int index) {
            OpenScan& open = scan_of(cursor);
            return guarded(open.connection, [&] { open.scan->column(index, Answer(context)); });
        },
    .xRowid =
        [](sqlite3_vtab_cursor* cursor, sqlite3_int64* id) {
            *id = scan_of(cursor).scan->row_id();
            return SQLITE_OK;
        },
};

} // namespace

bool Argument::is_null() const {
    return sqlite3_value_type(handle_) == SQLITE_NULL;
}

std::int64_t Argument::integer() const {
    return sqlite3_value_int64(handle_);
}

double Argument::real() const {
    return sqlite3_value_double(handle_);
}

std::string_view Argument::bytes() const {
    const void* start = sqlite3_value_blob(handle_);
    return {static_cast<const char*>(start), static_cast<std::size_t>(sqlite3_value_bytes(handle_))};
}

void Argument::read(Value& value) const {
    switch (sqlite3_value_type(handle_)) {
    case SQLITE_INTEGER: value = integer(); break;
    case SQLITE_FLOAT: value = real(); break;
    case SQLITE_BLOB: value = Blob{std::string(bytes())}; break;
    case SQLITE_TEXT:
        if (auto* text = std::get_if<std::string>(&value)) {
            text->assign(bytes());
        } else {
            value.emplace<std::string>(bytes());
        }
        break;
    default: value = Null{};
    }
}

Value Argument::value() const {
    Value copy;
    read(copy);
    return copy;
}

void Answer::integer(std::int64_t value) const {
    sqlite3_result_int64(handle_, value);
}

void Answer::lasting_text(std::string_view text) const {
    sqlite3_result_text(handle_, text.data(), static_cast<int>(text.size()), SQLITE_STATIC);
}

void Answer::value(const Value& value) const {
    const auto copy = SQLITE_TRANSIENT; // NOLINT(performance-no-int-to-ptr): SQLite's own macro
    std::visit(Overloaded{[](Null) {}, [&](std::int64_t number) { integer(number); },
                          [&](double real) { sqlite3_result_double(handle_, real); },
                          [&](const std::string& text) {
                              sqlite3_result_text64(handle_, text.data(), text.size(), copy, SQLITE_UTF8);
                          },
                          [&](const Blob& blob) {
                              sqlite3_result_blob64(handle_, blob.bytes.data(), blob.bytes.size(), copy);
                          }},
               value);
}

void define_function(Connection& connection, const char* name, int arity, std::function<Value(Arguments)> function) {
    sqlite3_create_function_v2(connection.handle(), name, arity, function_flags,
                               new FunctionData{connection, std::move(function)}, call_function, nullptr, nullptr,
                               FunctionData::destroy);
}

void define_aggregate(Connection& connection, const char* name, std::unique_ptr<Accumulator> (*make)()) {
    sqlite3_create_function_v2(connection.handle(), name, any_arity, function_flags,
                               new AggregateData{connection, make}, nullptr, add_to_aggregate, finish_aggregate,
                               AggregateData::destroy);
}

void define_collation(Connection& connection, const char* name, int (*compare)(std::string_view, std::string_view)) {
    using Data = Registered<decltype(compare)>;
    const auto call = [](void* data, int first_size, const void* first, int second_size, const void* second) {
        int order = 0;
        guarded(Data::of(data).connection, [&] {
            order = Data::of(data).callback({static_cast<const char*>(first), static_cast<std::size_t>(first_size)},
                                            {static_cast<const char*>(second), static_cast<std::size_t>(second_size)});
        });
        return order;
    };
    sqlite3_create_collation_v2(connection.handle(), name, SQLITE_UTF8, new Data{connection, compare}, call,
                                Data::destroy);
}

void define_table(Connection& connection, const std::string& name, std::unique_ptr<VirtualTable> table) {
    sqlite3_create_module_v2(connection.handle(), name.c_str(), &table_module,
                             new TableData{connection, std::move(table)}, TableData::destroy);
}

} // namespace rpgdb::storage
