// What a name can mean at one place in a statement.
#pragma once

#include "dbms/binder/expression.hpp"
#include "dbms/catalog/catalog.hpp"

namespace rpgdb::binder {

/// A place where a definition names something.
struct Use {
    enum class Of : std::uint8_t { table, column, key, view, function, procedure, event };

    Of of = Of::table;
    /// The table, view, function, procedure or event.
    std::string subject;
    /// The column or the key.
    std::string name;
    Span span;
};

/// What all the scopes of one statement, or of one world's rules, share.
struct Context {
    explicit Context(const catalog::Catalog& world) : catalog(world) {}

    const catalog::Catalog& catalog;
    /// If set, it collects what the text in hand names, but not what its functions and views do.
    std::vector<Use>* uses = nullptr;

    int last_id = 0;
    int depth = 0;
    std::map<std::string, std::shared_ptr<const Function>> functions;
    /// The functions and views that are being bound.
    std::vector<const catalog::Definition*> open;
    /// Expressions that were bound early, to learn their type.
    std::unordered_map<const ast::Expr*, ExprPtr> peeked;

    void note(Use::Of of, const std::string& subject, const std::string& name, const Span& span) const {
        if (uses != nullptr) {
            uses->push_back({of, subject, name, span});
        }
    }
};

/// While it lives, the body of a function or a view is being bound: for its own sake, if `where` is empty.
/// Throws Error if it needs itself.
class Expansion {
public:
    Expansion(Context& context, const catalog::Definition& definition, const Span& where);
    ~Expansion();
    Expansion(const Expansion&) = delete;
    Expansion& operator=(const Expansion&) = delete;

private:
    Context& context_;
    std::vector<Use>* uses_;
};

struct NamedCommon {
    std::string name;
    CommonTable* table = nullptr;
    std::vector<catalog::Column> columns;
};

struct Scope {
    Context& context;
    const Scope* outer = nullptr;

    std::vector<const Source*> sources;
    /// Sources that are reached through their alias only.
    std::vector<const Source*> rows;
    /// The right-hand columns of USING, which a bare name and `*` pass over.
    std::vector<ColumnOf> merged;
    std::vector<std::shared_ptr<Variable>> variables;
    std::vector<NamedCommon> commons;
    /// The names given with AS.
    std::vector<std::pair<std::string, ExprPtr>> aliases;

    [[nodiscard]] Scope inner() const { return {context, this}; }
    [[nodiscard]] const catalog::Catalog& catalog() const { return context.catalog; }
};

/// What the place of an expression asks for. It decides what a bare word or a quoted text there means.
struct Expected {
    enum class Keys : std::uint8_t {
        /// A word or a text is a key that exists.
        checked,
        /// A word is a key that exists; a text that is none stays text.
        or_text,
        /// The key need not exist yet.
        fresh,
    };

    catalog::Type type;
    Keys keys = Keys::checked;
};

} // namespace rpgdb::binder
