// Loops over rows. A body writes the code of one turn, and may be asked to do so more than once (Scope::repeat).
#pragma once

#include "dbms/compiler/scope.hpp"

namespace rpgdb::compiler {

using Body = std::function<void()>;
using RowBody = std::function<void(const TermPtr& row)>;

/// Whether anything that a loop's condition reads may change while it runs.
enum class During : bool { reading, acting };

/// In the body, the source stands for each row in turn, and the WHERE is known to hold. With ORDER BY the rows are
/// chosen and sorted first, and one that no longer meets the WHERE when its turn comes is passed over.
void each_row(Scope& scope, const binder::Rows& rows, During during, const Body& body);
/// The same in key order, without ORDER BY and LIMIT. The body is also told how many turns there can be at most.
void each_match(Scope& scope, const binder::Rows& rows, During during, const std::function<void(int most)>& body);

/// `cell` must be kept in locals.
void each_encounter_in(Scope& scope, const TermPtr& cell, const RowBody& body);
/// Counts from `low` to `high`, which are computed once.
void each_number(Scope& scope, const TermPtr& low, const TermPtr& high, const RowBody& body);

/// The term whose code is all that `write` writes, and then the value that it gives.
[[nodiscard]] TermPtr compute(Scope& scope, const std::function<TermPtr()>& write);

/// For `write` to give: 1 where its code has jumped to `found`, and 0 where it has run on to here.
[[nodiscard]] TermPtr truth_of(Scope& scope, Label& found);

} // namespace rpgdb::compiler
