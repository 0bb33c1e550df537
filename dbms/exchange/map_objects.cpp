#include "dbms/exchange/map_objects.hpp"

#include "dbms/catalog/values.hpp"
#include "dbms/exchange/sheet.hpp"
#include "dbms/exchange/upsert.hpp"
#include "dbms/exchange/values.hpp"
#include "grammar/some_of.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::exchange {
namespace {

class ObjectImport {
public:
    ObjectImport(query::World& world, const MapFile& map, const std::set<std::string>& zones, ImportReport& report)
        : catalog_(world.catalog()), table_(catalog_.table("encounters")), map_(map), zones_(zones), report_(report),
          upsert_(world, table_, report, faults_,
                  [&map](const query::RowError& fault) { return fault.at(map.objects[fault.tag].where); }) {}

    void run(const std::vector<storage::CellName>& cells) {
        for (std::size_t i = 0; i < cells.size(); ++i) {
            faults_.attempt(map_.objects[i].where, [&] { upsert_.put(row_of(map_.objects[i], cells[i]), i); });
        }
        const std::string summary = upsert_.finish();
        if (!left_out_.empty()) {
            report_.notes.push_back("left out, as encounters has no such column: " +
                                    some_of({left_out_.begin(), left_out_.end()}));
        }
        std::vector<std::string> absent;
        for (const storage::Row& row : catalog_.rows(table_)) {
            if (is_own_map() && is_covered(row) && !ids_.contains(storage::to_text(row[0]))) {
                absent.push_back(storage::to_text(row[0]));
            }
        }
        if (!absent.empty()) {
            report_.notes.push_back("not on the map, and kept; DELETE removes them: " + some_of(absent));
        }
        if (!cells.empty()) {
            report_.notes.push_back(summary);
        }
    }

private:
    [[nodiscard]] bool is_own_map() const { return !map_.zone.empty(); }
    [[nodiscard]] std::size_t at(const char* column) const { return table_.column({column}); }
    [[nodiscard]] bool is_covered(const storage::Row& row) const {
        return zones_.contains(storage::to_text(row[at("zone")]));
    }

    /// The object's name. One that another object has, here or in another part of the world, is told apart.
    std::string choose_id(const MapObject& object, std::string_view zone) {
        const std::string name = key_from(object.name, zone);
        std::string id = name.empty() ? key_from(object.id, zone) : name;
        storage::Row row = upsert_.defaults();
        for (bool prefixed = false;; prefixed = true) {
            row[0] = id;
            const storage::Row* old = upsert_.find(row);
            if ((old == nullptr || is_covered(*old)) && ids_.insert(id).second) {
                return id;
            }
            id = prefixed || ids_.contains(id) ? fmt::format("{}_{}", id, name_from(object.id))
                                               : fmt::format("{}_{}", zone, id);
        }
    }

    storage::Row row_of(const MapObject& object, const storage::CellName& cell) {
        storage::Row row = upsert_.defaults();
        row[0] = choose_id(object, cell.zone);
        const storage::Row* old = upsert_.find(row);
        if (old != nullptr && !is_own_map()) { // Our own maps tell all that is not the default.
            row = *old;
        }
        for (const auto& [name, text] : object.properties) {
            const auto column = table_.find(name) ? table_.find(name) : table_.find(name_from(name));
            if (!column || *column == 0) {
                left_out_.insert(name);
            } else if (old != nullptr && text.empty() && storage::is_null((*old)[*column])) {
                row[*column] = {};
            } else {
                row[*column] = value_of(table_.columns[*column], text);
            }
        }
        row[at("zone")] = std::string(cell.zone);
        row[at("x")] = cell.x;
        row[at("y")] = cell.y;
        choose_kind(object, row);
        return row;
    }

    static storage::Value value_of(const catalog::Column& column, const std::string& text) {
        const catalog::Type& type = column.domain.type;
        try {
            return read_value(type.is(catalog::Type::Kind::ref) ? key_from(text, type.table) : text, column.domain);
        } catch (const Error& fault) {
            throw Error(fmt::format("the property {}: {}", column.name, fault.message()), fault.hint());
        }
    }

    /// The class is a kind. Or it, or the name, is a monster, an item or a figure, and that tells the kind.
    void choose_kind(const MapObject& object, storage::Row& row) const {
        static constexpr std::array<std::array<const char*, 2>, 3> signs{
            {{"monster", "enemy"}, {"item", "item"}, {"figure", "landmark"}}};
        storage::Value& kind = row[at("kind")];
        if (catalog_.has_key("kinds", name_from(object.kind))) {
            kind = name_from(object.kind);
        }
        for (const auto& [column, its_kind] : signs) {
            storage::Value& thing = row[at(column)];
            if (!is_own_map() || upsert_.find(row) == nullptr) {
                for (const std::string& key : {name_from(object.kind), name_from(object.name)}) {
                    if (storage::is_null(thing) && (storage::is_null(kind) || kind == storage::Value(its_kind)) &&
                        catalog_.has_key(table_.columns[at(column)].domain.type.table, key)) {
                        thing = key;
                    }
                }
            }
            kind = storage::is_null(kind) && !storage::is_null(thing) ? its_kind : kind;
        }
        kind = storage::is_null(kind) ? "event" : kind;
    }

    const catalog::Catalog& catalog_;
    catalog::Table table_;
    const MapFile& map_;
    const std::set<std::string>& zones_;
    ImportReport& report_;
    Faults faults_;
    Upsert upsert_;
    std::set<std::string> ids_;
    std::set<std::string> left_out_;
};

} // namespace

void import_objects(query::World& world, const MapFile& map, const std::vector<storage::CellName>& cells,
                    const std::set<std::string>& zones, ImportReport& report) {
    ObjectImport(world, map, zones, report).run(cells);
}

} // namespace rpgdb::exchange
