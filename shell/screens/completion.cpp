#include "shell/screens/completion.hpp"

#include "dbms/binder/builtins.hpp"
#include "grammar/text.hpp"

#include <algorithm>

namespace rpgdb::screens {
namespace {

using catalog::Type;
using grammar::code_of;
using grammar::Token;
using DefinitionKind = catalog::Definition::Kind;

class Completer {
public:
    Completer(query::World& world, const std::string& rql, std::size_t cursor)
        : world_(world), catalog_(world.catalog()), source_{{}, rql},
          tokens_(tokens_of(source_)), result_{{cursor, cursor}} {
        while (here_ < count() && tokens_[here_].end < cursor) {
            ++here_;
        }
        if (here_ < count() && tokens_[here_].begin < cursor) {
            enter_token(cursor);
        } else {
            const std::size_t gap = here_ == 0 ? 0 : tokens_[here_ - 1].end;
            is_closed_ = rql.substr(gap, cursor - gap).find_first_not_of(" \t\n") != std::string::npos; // A comment.
        }
        typed_ = rql.substr(result_.word.begin, cursor - result_.word.begin);
    }

    Completion run() && {
        if (!is_closed_) {
            find_names();
            offer_all();
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] int count() const { return static_cast<int>(tokens_.size()); }

    [[nodiscard]] bool is(int index, std::initializer_list<std::string_view> words) const {
        return index >= 0 && index < count() && std::any_of(words.begin(), words.end(), [&](std::string_view word) {
                   return tokens_[index].code == code_of(word);
               });
    }

    /// Empty if the token is no name.
    [[nodiscard]] std::string name(int index) const {
        const bool is_name = index >= 0 && index < count() && tokens_[index].kind == Token::Kind::word &&
                             !grammar::is_reserved(tokens_[index].code);
        return is_name ? text::lower(Span{&source_, tokens_[index].begin, tokens_[index].end}.text()) : "";
    }

    void enter_token(std::size_t cursor) {
        const Token& token = tokens_[here_];
        const std::string_view head = std::string_view(source_.text).substr(token.begin, cursor - token.begin);
        if (token.kind == Token::Kind::symbol) {
            ++here_;
        } else if (token.kind == Token::Kind::word) {
            result_.word.begin = token.begin;
        } else {
            is_quoted_ = head.rfind('\'') == 0;
            is_closed_ = !is_quoted_;
            result_.word.begin = token.begin + 1;
        }
    }

    [[nodiscard]] const catalog::Table* table_named(const std::string& table) const {
        const catalog::Table* stored = catalog_.find_table(table);
        return stored != nullptr ? stored : catalog_.find_function(table);
    }

    /// Tables, their aliases, and parameters, from the whole text: SELECT's list comes before its FROM.
    void find_names() {
        for (int i = 0; i < count(); ++i) {
            const int at = is(i + 1, {"play"}) && is(i + 2, {"."}) ? i + 3 : i + 1;
            const catalog::Table* table = at == here_ ? nullptr : table_named(name(at));
            if (table != nullptr && is(i, {"REF"})) {
                names_[name(i - 1)] = Type::ref(table->name);
            } else if (table != nullptr && is(i, {"FROM", "JOIN", "UPDATE", "INTO", "IN", "TABLE", ","}) &&
                       !is(at + 1, {".", "["})) {
                tables_.push_back(table);
                const int alias = is(i - 2, {"FOR", "OPTION"}) ? i - 1 : is(at + 1, {"AS"}) ? at + 2 : at + 1;
                names_[alias == here_ ? "" : name(alias)] = Type::ref(table->name);
            } else if (is(i, {"CELL"}) && is(i - 2, {"(", ","})) {
                names_[name(i - 1)] = {Type::Kind::cell};
            } else if (const auto* event =
                           is(i, {"ON"}) ? catalog_.definitions().find(DefinitionKind::event, name(at)) : nullptr) {
                for (const ast::Parameter& parameter : event->as<ast::CreateEvent>().parameters) {
                    names_[parameter.name.text] = catalog::domain_of(parameter.type).type;
                    arguments_.push_back(names_[parameter.name.text]);
                }
            } else if (is(i, {"LET"})) {
                names_.try_emplace(name(i + 1));
            }
        }
        names_.erase("");
    }

    [[nodiscard]] const catalog::Table* fields_of(const Type& type) const {
        return table_named(type.is(Type::Kind::cell) ? "geo" : type.table);
    }

    static Type field_type(const catalog::Table* table, const std::string& field) {
        if (const auto column = table == nullptr ? std::nullopt : table->find(field)) {
            return table->columns[*column].domain.type;
        }
        return {table != nullptr && field == "cell" && position_in(table->columns) ? Type::Kind::cell
                                                                                   : Type::Kind::null};
    }

    /// The nearest bracket before a token that is not closed before it, or -1; and the commas since.
    [[nodiscard]] std::pair<int, std::size_t> opening(int index) const {
        std::size_t commas = 0;
        for (int depth = 0; --index >= 0;) {
            depth += is(index, {")", "]"}) ? 1 : is(index, {"(", "["}) ? -1 : 0;
            if (depth < 0) {
                break;
            }
            commas += depth == 0 && is(index, {","}) ? 1 : 0;
        }
        return {index, commas};
    }

    /// Of the path that ends with that token.
    [[nodiscard]] Type type_at(int last) const {
        int first = last;
        while (is(first - 1, {"."}) && !is(first - 2, {"play"})) {
            first -= 2;
        }
        Type type = Type::ref(name(is(first, {"]"}) ? opening(first).first - 1 : first));
        for (const catalog::Table* table : tables_) {
            const Type column = field_type(table, name(first));
            type = column.is(Type::Kind::null) ? type : column;
        }
        if (const auto known = names_.find(name(first)); known != names_.end()) {
            type = known->second;
        }
        for (first += 2; first <= last; first += 2) {
            type = field_type(fields_of(type), name(first));
        }
        return type;
    }

    /// The column of an INSERT for which a row of its VALUES has that place.
    [[nodiscard]] Type inserted_type(int bracket, std::size_t place) const {
        while (is(bracket - 1, {","}) && is(bracket - 2, {")"})) {
            bracket = opening(bracket - 2).first;
        }
        if (!is(bracket - 1, {"VALUES"})) {
            return {};
        }
        if (is(bracket - 2, {")"})) {
            const int list = opening(bracket - 2).first;
            return field_type(table_named(name(list - 1)), name(list + 1 + 2 * static_cast<int>(place)));
        }
        const catalog::Table* table = table_named(name(bracket - 2));
        return table != nullptr && place < table->columns.size() ? table->columns[place].domain.type : Type{};
    }

    /// Of the value that is being typed, where the text tells.
    [[nodiscard]] Type expected() const {
        if (is(here_ - 1, {"=", "==", "<>", "!=", "IS"})) {
            return type_at(here_ - 2);
        }
        const auto [bracket, place] = opening(here_);
        if (!is(here_ - 1, {"(", "[", ","}) || bracket < 0) {
            return {};
        }
        if (const catalog::Table* table = is(bracket, {"["}) ? table_named(name(bracket - 1)) : nullptr) {
            return place < table->key.size() ? table->columns[table->key[place]].domain.type : Type{};
        }
        if (is(bracket - 1, {"IN"})) {
            return type_at(bracket - (is(bracket - 2, {"NOT"}) ? 3 : 2));
        }
        return is(bracket - 2, {"ON"}) && place < arguments_.size() ? arguments_[place] : inserted_type(bracket, place);
    }

    void offer(const std::string& value, const std::string& note) {
        Choices& choices = result_.choices;
        const std::string_view bare =
            std::string_view(value).substr(value.starts_with('\'') || value.starts_with('"') ? 1 : 0);
        if (text::lower(bare).starts_with(text::lower(typed_)) &&
            std::none_of(choices.begin(), choices.end(), [&](const Choice& each) { return each.value == value; })) {
            choices.push_back({value, note});
        }
    }

    void offer_defined(DefinitionKind kind) {
        for (const std::string& each : catalog_.definitions().names(kind)) {
            offer(grammar::spell_name(each), std::string(to_text(kind)));
        }
    }

    void offer_tables() {
        offer_defined(DefinitionKind::table);
        offer("geo", "the map");
        offer_defined(DefinitionKind::view);
        for (const std::string& each : catalog_.function_names()) {
            offer(each, "table function");
        }
    }

    void offer_columns(const catalog::Table* table) {
        for (std::size_t i = 0; table != nullptr && i < table->columns.size(); ++i) {
            offer(grammar::spell_name(table->columns[i].name),
                  table->names_rows(i) ? "KEY" : to_text(table->columns[i].domain));
        }
        if (table != nullptr && position_in(table->columns)) {
            offer("cell", "CELL");
        }
    }

    /// False unless the word before calls for a definition's name.
    bool offer_after_keyword() {
        const int before = here_ - 1;
        if (is(before, {"FROM", "JOIN", "UPDATE", "INTO", "TABLE", "DESCRIBE", "REF"}) ||
            (is(before, {"."}) && is(before - 1, {"play"})) || (is(before, {"IN"}) && is(before - 2, {"FOR"}))) {
            offer_tables();
        } else if (is(before, {"CALL", "PROCEDURE"})) {
            offer_defined(DefinitionKind::procedure);
        } else if (is(before, {"RAISE"}) || (is(before, {"ON"}) && is(before - 2, {"RULE"})) ||
                   (is(before, {"EVENT"}) && is(before - 1, {"SHOW", "DROP", "EXPLAIN"}))) {
            offer_defined(DefinitionKind::event);
        } else if (is(before, {"RULE", "FUNCTION"})) {
            offer_defined(is(before, {"RULE"}) ? DefinitionKind::rule : DefinitionKind::function);
        } else if (is(before, {"USE"})) {
            for (const std::string& module : world_.library.names()) {
                offer(module, "module");
            }
        } else {
            return false;
        }
        return true;
    }

    void offer_all() {
        if (!is_quoted_ && offer_after_keyword()) {
            return;
        }
        if (is(here_ - 1, {"."})) {
            offer_columns(fields_of(type_at(here_ - 2)));
            return;
        }
        for (const Choice& key : matching_keys(catalog_, expected().table, typed_, Match::start)) {
            offer(is_quoted_ ? key.value : grammar::spell_name(key.value, '\''), key.note);
        }
        if (is_quoted_ || (typed_.empty() && !result_.choices.empty())) {
            return;
        }
        // After a whole value comes a keyword, and after an operator or a keyword more likely a name.
        const bool wants_keyword =
            here_ == 0 || is(here_ - 1, {";", ")", "]", "*", "DO", "THEN"}) || !name(here_ - 1).empty() ||
            (tokens_[here_ - 1].kind != Token::Kind::word && tokens_[here_ - 1].kind != Token::Kind::symbol);
        if (!wants_keyword) {
            offer_values();
        }
        for (const std::string_view keyword : keywords()) {
            offer(std::string(keyword), "");
        }
        if (wants_keyword && here_ > 0) {
            offer_values();
        }
    }

    void offer_values() {
        for (const auto& [each, type] : names_) {
            offer(each, type.table);
        }
        for (const catalog::Table* table : tables_) {
            offer_columns(table);
        }
        offer_defined(DefinitionKind::function);
        for (const std::string& builtin : binder::builtin_names()) {
            offer(builtin, "function");
        }
        offer_defined(DefinitionKind::table);
    }

    query::World& world_;
    const catalog::Catalog& catalog_;
    Source source_;
    std::vector<Token> tokens_;
    Completion result_;
    /// The token that is being typed, or the one after the cursor.
    int here_ = 0;
    std::string typed_;
    bool is_quoted_ = false;
    bool is_closed_ = false;

    std::vector<const catalog::Table*> tables_;
    std::map<std::string, Type> names_;
    /// Of the event that a rule is ON.
    std::vector<Type> arguments_;
};

} // namespace

Completion complete(query::World& world, const std::string& rql, std::size_t cursor) {
    return Completer(world, rql, cursor).run();
}

} // namespace rpgdb::screens
