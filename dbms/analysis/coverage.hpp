// Which parts of a world's own rules a search has played, and which conditions kept it from the rest.
//
// The rules are compiled with a SAY of a numbered mark at the head of each block, and after each term of the
// condition that guards it. Speech changes neither state nor dice, so the game is the same.
#pragma once

#include "dbms/analysis/finding.hpp"
#include "dbms/binder/program.hpp"
#include "dbms/catalog/catalog.hpp"
#include "dbms/image/image.hpp"

namespace rpgdb::analysis {

class Coverage {
public:
    Coverage(const catalog::Catalog& catalog, binder::Program program);

    /// The rules with their marks, and with nothing to draw.
    [[nodiscard]] const binder::Program& program() const { return program_; }
    [[nodiscard]] static bool is_mark(std::string_view text);

    /// `was_said` goes by the numbers of the texts of an image of program(). What the text of `modules` holds is not
    /// the world's own, and so is not reported.
    void report(const image::Image& image, const std::vector<char>& was_said, std::string_view modules,
                Findings& findings) const;

private:
    struct Mark {
        /// "rule open_vault"; or for a term, what it means that it was never passed.
        std::string owner;
        /// What was never done, if the mark was never said; empty for the term of a condition.
        std::string what;
        Span span;
        /// The block around it; none for a whole rule or procedure.
        std::optional<std::size_t> outer;
        /// The marks of the terms of its condition.
        std::vector<std::size_t> terms;
    };

    [[nodiscard]] binder::Action say(Mark mark);
    /// Nested IFs that say a mark for each term that holds.
    [[nodiscard]] binder::Block probe(const binder::ExprPtr& condition, std::vector<std::size_t>& terms);
    void mark_block(binder::Block& block, Mark mark);

    binder::Program program_;
    std::vector<Mark> marks_;
};

} // namespace rpgdb::analysis
