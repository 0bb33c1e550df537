#include "dbms/query/table_function.hpp"

#include "dbms/catalog/schema.hpp"
#include "dbms/storage/callbacks.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

namespace rpgdb::query {
namespace {

class GeneratedScan : public storage::Scan {
public:
    explicit GeneratedScan(const TableFunction& function) : function_(function), row_(function.columns.size()) {}

    bool start(std::string_view /*plan*/, storage::Arguments arguments) override {
        storage::Row values;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const catalog::Column& parameter = function_.parameters[i];
            if (arguments[i].is_null() && !parameter.domain.nullable) {
                return false;
            }
            values.push_back(arguments[i].is_null()                                   ? parameter.default_value
                             : parameter.domain.type.is(catalog::Type::Kind::integer) ? arguments[i].integer()
                                                                                      : arguments[i].value());
        }
        generator_ = function_.start(values);
        number_ = 0;
        return generator_ && next();
    }

    bool next() override {
        ++number_;
        return generator_(row_);
    }

    void column(int index, storage::Answer answer) override {
        if (index < std::ssize(row_)) {
            answer.value(row_[index]);
        }
    }

    [[nodiscard]] std::int64_t row_id() const override { return number_; }

private:
    const TableFunction& function_;
    Generator generator_;
    storage::Row row_;
    std::int64_t number_ = 0;
};

class GeneratedTable : public storage::VirtualTable {
public:
    explicit GeneratedTable(TableFunction function) : function_(std::move(function)) {}

    [[nodiscard]] std::string columns() const override {
        std::string list;
        for (const catalog::Column& column : function_.columns) {
            list += fmt::format("{}{} {}", list.empty() ? "" : ", ", storage::quote_name(column.name),
                                catalog::sql_type(column.domain.type));
        }
        for (std::size_t i = 0; i < function_.parameters.size(); ++i) {
            list += fmt::format(", argument{} HIDDEN", i);
        }
        return list;
    }

    [[nodiscard]] std::optional<std::string> plan(sqlite3_index_info& info) override {
        std::size_t given = 0;
        for (int i = 0; i < info.nConstraint; ++i) {
            const int parameter = info.aConstraint[i].iColumn - static_cast<int>(function_.columns.size());
            if (parameter >= 0 && info.aConstraint[i].usable != 0) {
                info.aConstraintUsage[i] = {parameter + 1, 1};
                ++given;
            }
        }
        info.estimatedCost = 1000;
        info.estimatedRows = 1000;
        info.orderByConsumed =
            static_cast<int>(info.nOrderBy == 1 && info.aOrderBy[0].iColumn < 0 && info.aOrderBy[0].desc == 0);
        return given == function_.parameters.size() ? std::optional<std::string>("") : std::nullopt;
    }

    [[nodiscard]] std::unique_ptr<storage::Scan> open() override { return std::make_unique<GeneratedScan>(function_); }

private:
    TableFunction function_;
};

} // namespace

void add_table_function(catalog::Catalog& catalog, TableFunction function) {
    const std::string sql_name = "rpgdb_rows_" + function.name;
    catalog.add_function(
        {.name = function.name, .columns = function.columns, .parameters = function.parameters, .sql_name = sql_name});
    define_rows(catalog.connection(), std::move(function));
}

void define_rows(storage::Connection& connection, TableFunction function) {
    const std::string sql_name = "rpgdb_rows_" + function.name;
    define_table(connection, sql_name, std::make_unique<GeneratedTable>(std::move(function)));
}

Generator generator_of(std::vector<storage::Row> rows) {
    return [rows = std::move(rows), next = std::size_t{0}](storage::Row& row) mutable {
        if (next < rows.size()) {
            row = std::move(rows[next]);
        }
        return next++ < rows.size();
    };
}

catalog::Column required(std::string name, catalog::Type type) {
    return {std::move(name), {.type = std::move(type), .nullable = false}};
}

catalog::Column optional(std::string name, catalog::Type type, storage::Value otherwise) {
    return {std::move(name), {std::move(type)}, std::move(otherwise)};
}

std::vector<catalog::Column> placed_columns(std::vector<catalog::Column> before,
                                            const std::vector<catalog::Column>& after) {
    const catalog::Domain coordinate{
        {catalog::Type::Kind::integer}, ast::Range{0, storage::zone_side - 1}, false, false};
    before.insert(before.end(), {required("zone", catalog::Type::ref("zones")), {"x", coordinate}, {"y", coordinate}});
    before.insert(before.end(), after.begin(), after.end());
    return before;
}

void put_spot(storage::Atlas& atlas, const storage::Spot& spot, storage::Row& row, std::size_t first) {
    row[first] = atlas.zones()[spot.zone].id;
    row[first + 1] = spot.x;
    row[first + 2] = spot.y;
}

} // namespace rpgdb::query
