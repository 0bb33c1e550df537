#include "dbms/query/functions.hpp"

#include <algorithm>
#include <unordered_set>

namespace rpgdb::query {
namespace {

/// rpgdb_only(value): the value of a subquery.
class Only : public storage::Accumulator {
public:
    void add(storage::Arguments arguments) override {
        if (value_) {
            throw Error("a subquery that stands for one value gave several rows",
                        "add LIMIT 1, or use IN or an aggregate");
        }
        value_ = arguments[0].value();
    }

    storage::Value result() override { return value_.value_or(storage::Value()); }

private:
    std::optional<storage::Value> value_;
};

/// rpgdb_group_concat(text, separator, how, key...): SQLite's own takes rows in whatever order its plan meets them.
/// `how` is 'u' for unique texts or 'e' for every one, then + or - for each key.
class OrderedConcat : public storage::Accumulator {
public:
    void add(storage::Arguments arguments) override {
        if (arguments[0].is_null()) {
            return;
        }
        how_ = arguments[2].bytes();
        Part& part = parts_.emplace_back(Part{std::string(arguments[0].bytes()), std::string(arguments[1].bytes())});
        for (std::size_t i = 3; i < arguments.size(); ++i) {
            part.keys.push_back(arguments[i].value());
        }
    }

    storage::Value result() override {
        std::stable_sort(parts_.begin(), parts_.end(), [&](const Part& a, const Part& b) {
            const auto [first, second] = std::mismatch(a.keys.begin(), a.keys.end(), b.keys.begin());
            return first != a.keys.end() &&
                   (how_[first - a.keys.begin() + 1] == '+' ? before(*first, *second) : before(*second, *first));
        });
        std::string whole;
        std::unordered_set<std::string_view> seen;
        for (const Part& part : parts_) {
            if (how_.front() == 'e' || seen.insert(part.text).second) {
                whole += &part == &parts_.front() ? part.text : part.separator + part.text;
            }
        }
        return parts_.empty() ? storage::Value() : storage::Value(std::move(whole));
    }

private:
    struct Part {
        std::string text;
        std::string separator;
        storage::Row keys;
    };

    static bool before(const storage::Value& a, const storage::Value& b) {
        const auto comparable = [&](const storage::Value& value) {
            const auto* whole = a.index() != b.index() ? std::get_if<std::int64_t>(&value) : nullptr;
            return whole != nullptr ? storage::Value(static_cast<double>(*whole)) : value;
        };
        return a.index() == b.index() ? a < b : comparable(a) < comparable(b);
    }

    std::string how_;
    std::vector<Part> parts_;
};

template <class Kind>
std::unique_ptr<storage::Accumulator> make_accumulator() {
    return std::make_unique<Kind>();
}

} // namespace

void define_aggregates(storage::Connection& connection) {
    define_aggregate(connection, "rpgdb_only", make_accumulator<Only>);
    define_aggregate(connection, "rpgdb_group_concat", make_accumulator<OrderedConcat>);
}

} // namespace rpgdb::query
