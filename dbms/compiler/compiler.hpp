// From a world's rules and rows to a game image. Every entry throws Error for a rule that a machine could not run.
//
//     Survey   which columns the rules write, and so are state
//     Content  rows as machine words; columns and texts take room when code first uses them
//     lower    a bound expression to a Term, proving its range from the Facts that hold there
//     emit     a Term to bytecode
//     Unit     procedures and events to routines with static frames, and the main loop
#pragma once

#include "dbms/binder/program.hpp"
#include "dbms/catalog/catalog.hpp"
#include "dbms/compiler/options.hpp"
#include "dbms/image/disassembler.hpp"
#include "dbms/image/function.hpp"

namespace rpgdb::compiler {

/// Proves every rule and procedure, used or not, from the declared ranges, so that new rows do not undo the proof.
void check(const catalog::Catalog& catalog, const binder::Program& program);

/// Checks, then builds what the machine's events can reach. A picture that no rule can draw is left empty.
[[nodiscard]] image::Image compile(const catalog::Catalog& catalog, const binder::Program& program,
                                   const Options& options = {});

struct HostFunctions {
    /// It has the map and no game: run it with Machine::call.
    image::Image image;
    /// In the order of their names.
    std::vector<image::Function> functions;
};

/// A value that a column is taken to have in every row.
struct Supposition {
    std::string table;
    std::string column;
    storage::Value value;
};

/// Compiles functions of `program` that roll no dice, over the world's rows as they stand.
[[nodiscard]] HostFunctions compile_functions(const catalog::Catalog& catalog, const binder::Program& program,
                                              const std::vector<std::string>& names,
                                              const std::optional<Supposition>& supposition = {});

/// Something for Machine::perform or Machine::call. It need not be one of the world's own.
using Entry = std::variant<const binder::Procedure*, const binder::Function*>;

/// The whole game, with these as HostFunctions::functions. The functions may not roll dice.
[[nodiscard]] HostFunctions compile_with(const catalog::Catalog& catalog, const binder::Program& program,
                                         Options options, const std::vector<Entry>& entries);

enum class Definition : std::uint8_t { function, procedure, event, rule };

struct Listing {
    std::string routine;
    std::vector<image::ListingLine> lines;
};

/// The bytecode of one definition. A rule is shown as if it were the only one of its event.
[[nodiscard]] std::vector<Listing> explain(const catalog::Catalog& catalog, const binder::Program& program,
                                           Definition kind, const ast::Name& name);

/// Gives a word of a game's state.
using StateReader = std::function<int(const image::ColumnLayout&, image::Row)>;

/// The rows of a table as they stand in a game. The catalog must be as it was when the image was compiled.
[[nodiscard]] std::vector<storage::Row> rows_in_play(const catalog::Catalog& catalog, const catalog::Table& table,
                                                     const image::Image& image, const StateReader& read);

/// Rows for the tables that LOG writes to, from a machine's entries: the number of a log, a count, and so many words.
[[nodiscard]] std::map<std::string, std::vector<storage::Row>>
logged_rows(const catalog::Catalog& catalog, const image::Image& image, std::span<const std::int16_t> entries);

} // namespace rpgdb::compiler
