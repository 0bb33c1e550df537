// Where the rows of a query go.
#pragma once

#include "dbms/catalog/type.hpp"
#include "dbms/storage/value.hpp"

namespace rpgdb::query {

struct Heading {
    std::string name;
    catalog::Type type;
};

/// Gets each result as begin(), its rows, and end(). An error may come instead of end().
class Sink {
public:
    virtual ~Sink() = default;
    virtual void begin(const std::vector<Heading>& headings) = 0;
    virtual void row(const storage::Row& values) = 0;
    virtual void end() {}
};

struct Result {
    std::vector<Heading> headings;
    std::vector<storage::Row> rows;

    void send(Sink& sink) const {
        sink.begin(headings);
        for (const storage::Row& values : rows) {
            sink.row(values);
        }
        sink.end();
    }
};

/// Keeps what it is given.
class Results : public Sink {
public:
    void begin(const std::vector<Heading>& headings) override { all.push_back({headings}); }
    void row(const storage::Row& values) override { all.back().rows.push_back(values); }

    std::vector<Result> all;
};

[[nodiscard]] inline std::vector<Heading> text_headings(std::initializer_list<const char*> names) {
    std::vector<Heading> headings;
    for (const char* name : names) {
        headings.push_back({name, {catalog::Type::Kind::text}});
    }
    return headings;
}

} // namespace rpgdb::query
