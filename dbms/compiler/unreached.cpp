// Which rows no rule can come by: a monster that nothing places, and so its figure. They keep their numbers, but their
// texts and pictures are left out of the game.
#include "dbms/compiler/survey.hpp"

#include <algorithm>

namespace rpgdb::compiler {

namespace {

class RowReach {
public:
    RowReach(const catalog::Catalog& catalog, const Survey& survey) : catalog_(catalog), survey_(survey) {}

    std::map<std::string, std::set<int>> unreached() {
        std::map<std::string, std::set<int>> left;
        for (const catalog::Table* table : catalog_.tables()) {
            if (table->name != "pictures" &&
                (is_read(*table) || is_searched(table->name) || table->name == "palettes")) {
                int number = 0;
                for (storage::Row& row : catalog_.rows(*table)) {
                    left[table->name].insert(++number);
                    ready_.push_back({table, number, std::move(row)});
                }
            }
        }
        while (!ready_.empty()) {
            Candidate candidate = std::move(ready_.back());
            ready_.pop_back();
            if (const std::optional<Name> missing = unknown_key(candidate)) {
                waiting_[*missing].push_back(std::move(candidate));
            } else {
                left[candidate.table->name].erase(candidate.number);
                follow(candidate);
            }
        }
        return left;
    }

private:
    /// A table and a key.
    using Name = std::pair<std::string, std::string>;

    struct Candidate {
        const catalog::Table* table = nullptr;
        int number = 0;
        storage::Row row;

        [[nodiscard]] Name named_by(std::size_t column) const {
            return {table->columns[column].domain.type.table, storage::to_text(row[column])};
        }
    };

    [[nodiscard]] bool is_read(const catalog::Table& table) const {
        const auto first = survey_.read.lower_bound({table.name, 0});
        return first != survey_.read.end() && first->first == table.name;
    }

    /// The machine itself gives rows of three tables.
    [[nodiscard]] bool is_searched(const std::string& table) const {
        return survey_.searched.contains(table) || table == "zones" || table == "encounters" || table == "verbs";
    }

    /// Unless its table is searched, a row is reached by all the parts of its key.
    [[nodiscard]] std::optional<Name> unknown_key(const Candidate& candidate) const {
        for (const std::size_t column : candidate.table->key) {
            const Name name = candidate.named_by(column);
            if (!name.first.empty() && !known_.contains(name) && !is_searched(candidate.table->name) &&
                !is_searched(name.first)) {
                return name;
            }
        }
        return std::nullopt;
    }

    void follow(const Candidate& candidate) {
        const catalog::Table& table = *candidate.table;
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            const bool leads_to_terrain =
                table.name == "palettes" || (table.name == "zones" && table.columns[column].name == "palette");
            if (table.columns[column].domain.type.is(catalog::Type::Kind::ref) &&
                (leads_to_terrain || survey_.read.contains({table.name, column}))) {
                const Name name = candidate.named_by(column);
                known_.insert(name);
                if (auto woken = waiting_.extract(name)) {
                    std::ranges::move(woken.mapped(), std::back_inserter(ready_));
                }
            }
        }
    }

    const catalog::Catalog& catalog_;
    const Survey& survey_;
    std::set<Name> known_ = survey_.named;
    std::vector<Candidate> ready_;
    std::map<Name, std::vector<Candidate>> waiting_;
};

} // namespace

Survey with_unreached_rows(Survey survey, const catalog::Catalog& catalog) {
    survey.unreached = RowReach(catalog, survey).unreached();
    return survey;
}

} // namespace rpgdb::compiler
