// Random rules, and statements that should do the same, for holding SQLite and the machines to one meaning.
//
// Expressions read the row `s` of a small table, and are built so that the compiler can prove them.
#pragma once

#include <fmt/core.h>

#include <random>
#include <string>
#include <vector>

namespace rpgdb::test {

struct RandomRules {
    /// For a world with the travel module: the table `samples`, and rules ON start that fill its columns r0, r1...
    std::string definitions;
    /// These leave `samples` as the rules leave play.samples, but for the column `chosen`.
    std::string statements;
};

class RuleGenerator {
public:
    explicit RuleGenerator(unsigned seed) : engine_(seed) {}

    RandomRules generate(int count) {
        RandomRules made;
        std::string columns;
        std::string rules;
        for (int i = 0; i < count;) {
            const std::string guard = fill("? OR ?", {truth(2), truth(0)});
            const std::string inner = truth(1);
            const std::string change = number(2).text;
            const std::string value = pick(3) == 0 ? truth(3) : maybe(4).text;
            if (guard.size() + inner.size() + change.size() + value.size() > longest_rule) {
                continue;
            }
            rules += fmt::format("CREATE RULE fill{0} ON start PRIORITY -{0} DO FOR s IN samples DO IF {1} THEN "
                                 "IF {2} THEN SET s.m = {3}; END; SET s.r{0} = {4}; END; END; END;\n",
                                 i, guard, inner, change, value);
            made.statements += fmt::format("UPDATE samples AS s SET chosen = {1};\n"
                                           "UPDATE samples AS s SET m = {3} WHERE chosen AND {2};\n"
                                           "UPDATE samples AS s SET r{0} = {4} WHERE chosen;\n",
                                           i, guard, inner, change, value);
            columns += fmt::format(", r{} INT", i++);
        }
        made.definitions = tables(columns) + rules;
        return made;
    }

private:
    static constexpr int rows = 8;
    /// In letters, so that its bytecode fits a page.
    static constexpr std::size_t longest_rule = 600;

    /// Its value lies within plus and minus `bound`.
    struct Number {
        std::string text;
        int bound = 0;
    };

    int pick(int choices) { return static_cast<int>(engine_() % static_cast<unsigned>(choices)); }
    int between(int low, int high) { return low + pick(high - low + 1); }
    std::string one_of(const std::vector<std::string>& texts) { return texts[pick(static_cast<int>(texts.size()))]; }
    std::string or_null(const std::string& value) { return pick(3) == 0 ? "NULL" : value; }

    /// Takes its values in braces, which fix the order in which they are drawn.
    static std::string fill(std::string form, const std::vector<std::string>& values) {
        for (const std::string& value : values) {
            form.replace(form.find('?'), 1, value);
        }
        return form;
    }

    std::string tables(const std::string& columns) {
        std::string text =
            "INSERT INTO zones (id, gx, gy) VALUES (b1, 1, 0), (a2, 0, 1), (cellar, NULL, NULL);\n"
            "UPDATE geo SET terrain = forest, marked = x < 20 WHERE (x + y) % 3 = 0;\n"
            "CREATE TABLE samples (id KEY, a INT -20..20 NOT NULL, b INT 0..3 NOT NULL, n INT -5..5, flag BOOL,"
            " owner REF samples, zone REF zones, x INT 0..39 NOT NULL, y INT 0..39 NOT NULL,"
            " m INT -6..6 CLAMP NOT NULL DEFAULT 0, chosen BOOL" +
            columns +
            ");\nCREATE TABLE links (sample REF samples, step INT, weight INT 0..9 NOT NULL, KEY (sample, step));\n"
            "CREATE FUNCTION half(v INT NULL) AS iif(v IS NULL, 0, v / 2);\n";
        for (int row = 0; row < rows; ++row) {
            const auto integer = [&](int low, int high) { return std::to_string(between(low, high)); };
            const std::string id = fmt::format("s{}", row);
            const std::string place = fill("?, ?, ?", {one_of({"a1", "b1", "a2"}), one_of({"0", "39"}), integer(0, 2)});
            text += fill("INSERT INTO samples (id, a, b, n, flag, owner, zone, x, y) VALUES (?, ?, ?, ?, ?, ?, ?);\n",
                         {id, integer(-20, 20), integer(0, 3), or_null(integer(-5, 5)),
                          or_null(one_of({"true", "false"})), row == 0 ? "NULL" : or_null("s" + integer(0, row - 1)),
                          row > 1    ? place
                          : row == 0 ? "NULL, 3, 4"
                                     : "cellar, 0, 1"});
            text += fill("INSERT INTO links VALUES (?, ?, ?), (?, ?, ?);\n",
                         {id, integer(-1, 1), integer(0, 9), id, integer(2, 3), integer(0, 9)});
            text += fill("INSERT INTO encounters (id, zone, x, y, kind, done) VALUES (?, ?, ?, ?);\n",
                         {id, place, one_of({"'enemy'", "'item'"}), one_of({"true", "false", "false"})});
        }
        return text;
    }

    Number number(int depth) {
        if (depth == 0) {
            return {one_of({"s.a", "s.b", "s.m", "s.m", "0", "1", "2", "3", "(-4)", "(s.x / 2)"}), 20};
        }
        const Number a = number(depth - 1);
        const Number b = number(pick(depth));
        const int wider = std::max(a.bound, b.bound);
        switch (pick(12)) {
        case 0: return a.bound * b.bound > 2000 ? a : Number{fill("(? * ?)", {a.text, b.text}), a.bound * b.bound};
        case 1:
        case 2: return {fill("(? ? ?)", {a.text, one_of({"+", "-"}), b.text}), a.bound + b.bound};
        case 3: return {fill("(? ? ?)", {a.text, one_of({"/", "%"}), one_of({"3", "(-2)", "(s.b + 1)"})}), a.bound};
        case 4: return {fill("iif(s.m <> 0, ? ? s.m, ?)", {a.text, one_of({"/", "%"}), b.text}), wider};
        case 5: return {fill("?(?)", {one_of({"abs", "half", "-"}), a.text}), a.bound};
        case 6: return {fill("?(?, ?)", {one_of({"least", "greatest"}), a.text, b.text}), wider};
        case 7: return {fill("iif(?, ?, ?)", {truth(depth - 1), a.text, b.text}), wider};
        case 8: return {fill("iif(s.n ?, s.n + ?, ?)", {one_of({"IS NOT NULL", "> 0"}), a.text, b.text}), wider + 5};
        case 9: return {fill("(SELECT count(?) FROM samples o WHERE ?)", {one_of({"*", "o.n"}), filter()}), 20};
        default: break;
        }
        const Number unsure = maybe(depth - 1);
        return {fill("coalesce(?, ?)", {unsure.text, b.text}), std::max(unsure.bound, b.bound)};
    }

    Number maybe(int depth) {
        if (depth == 0) {
            return {
                one_of({"s.n", "s.owner.a", "s.owner.owner.n", "links[s, s.b].weight", "links[s.owner, s.n].weight"}),
                20};
        }
        Number a = number(depth - 1);
        switch (pick(9)) {
        case 0: return {fill("nullif(?, ?)", {a.text, maybe(depth - 1).text}), a.bound};
        case 1: return {fill("CASE WHEN ? THEN ? END", {truth(depth - 1), a.text}), a.bound};
        case 2:
            return {fill("CASE ? WHEN ? THEN ? WHEN 1 THEN s.n END", {maybe(0).text, maybe(0).text, a.text}), a.bound};
        case 3:
            return {fill("(SELECT ?(o.?) FROM samples o WHERE ?)",
                         {one_of({"sum", "min", "max"}), one_of({"a", "n"}), filter()}),
                    20 * rows};
        case 4:
            return {fill("(SELECT o.a FROM samples o WHERE ? ORDER BY ? LIMIT 1)",
                         {filter(), one_of({"o.n", "o.n DESC", "o.b DESC, o.n NULLS LAST", "o.owner, o.id DESC"})}),
                    20};
        case 5: return {fill("?.?", {place(), one_of({"x", "y", "wx", "wy", "byte", "terrain.cost"})}), 255};
        case 6:
            return {one_of({fill("distance(?, s.owner.cell)", {place()}),
                            "(SELECT sum(weight) FROM links WHERE sample = s.owner)"}),
                    200};
        default: return a;
        }
    }

    std::string place() {
        return one_of(
            {"s.cell", "offset(s.cell, s.m, s.b - 1)", "offset(s.owner.cell, 1, 0)", "cell(s.zone, s.a, s.n)"});
    }

    std::string filter() {
        return one_of({"o.a < s.a", "o.owner = s.id", "o.id = s.owner", "o.flag", "NOT o.flag OR o.n = s.n",
                       "o.b >= s.m", "o.cell = s.cell"});
    }

    std::string truth(int depth) {
        const auto operand = [&] { return pick(3) == 0 ? maybe(depth / 2).text : number(depth / 2).text; };
        const auto simpler = [&] { return truth(depth - 1); };
        switch (pick(depth == 0 ? 5 : 10)) {
        case 0:
            return one_of({"s.flag", "s.owner.flag", "(s.owner < 's3')", "(s.zone = s.owner.zone)",
                           fill("?.?", {place(), one_of({"marked", "enemy", "item"})})});
        case 1: return fill("(? ?BETWEEN ? AND ?)", {operand(), one_of({"", "NOT "}), operand(), operand()});
        case 2: return fill("(? ?IN (?, ?, 2))", {operand(), one_of({"", "NOT "}), operand(), operand()});
        case 3:
        case 4:
            return fill("(? ? ?)", {operand(), one_of({"=", "<>", "<", "<=", ">", ">=", "IS", "IS NOT"}), operand()});
        case 5: return fill("(NOT ?)", {simpler()});
        case 6:
            return pick(2) == 0 ? fill("EXISTS (SELECT 1 FROM samples o WHERE ?)", {filter()})
                                : fill("(? IN (SELECT o.n FROM samples o WHERE ?))", {operand(), filter()});
        default: return fill("(? ? ?)", {simpler(), one_of({"AND", "OR"}), simpler()});
        }
    }

    std::mt19937 engine_;
};

} // namespace rpgdb::test
