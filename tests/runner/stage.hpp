// Runs the blocks of one text test, in order, on one world and in one folder.
//
//   world NAME   starts anew from a sample world; until then the world is `empty`
//   query        RQL, as one transaction. Gives its rows, with two spaces between values
//   table        the same, as `rpgdb query` prints it
//   error        RQL that must fail. Gives the error
//   file NAME    writes the input to a file in the folder
//   shell        bash -e in the folder, with the built programs on the PATH, and $SOURCE and $SAMPLES set. Gives its
//                output and messages, and then [STATUS] unless that is 0
//   samples      skips the rest of the test where there are no public sample files
//   sqllogictest FILE   runs a file of that suite, from the samples. Gives the records that went wrong, and a count
#pragma once

#include "dbms/session/session.hpp"
#include "tests/runner/blocks.hpp"
#include "tests/support/system.hpp"

namespace rpgdb::test {

class Skipped : public std::exception {};

class Stage {
public:
    [[nodiscard]] static std::vector<std::string> kinds();

    /// What came of the block. Throws if it went wrong in a way that no test may expect.
    [[nodiscard]] std::string run(const Block& block);

private:
    using Kind = std::string (Stage::*)(const Block&);
    static const std::map<std::string, Kind>& table_of_kinds();

    std::string start_world(const Block& block);
    std::string query(const Block& block);
    std::string table(const Block& block);
    std::string error(const Block& block);
    std::string write(const Block& block);
    std::string shell(const Block& block);
    std::string need_samples(const Block& block);
    std::string sqllogictest(const Block& block);

    session::Session& session();
    void run_rql(const Block& block, query::Sink& sink);

    std::unique_ptr<session::Session> session_;
    Scratch folder_;
    Scratch cache_;
};

} // namespace rpgdb::test
