// Runs a world's TESTs. Each has a copy of the world to itself, so nothing that it does is kept.
#pragma once

#include "dbms/query/world.hpp"

namespace rpgdb::session {

struct TestResult {
    std::string name;
    /// Placed at the step that failed.
    std::optional<Error> failure;
    /// The commands and the story.
    std::string transcript;
};

struct TestRequest {
    /// RQL that is run on the copy first. If there is any, only the tests that it defines are run.
    std::vector<catalog::SourcePtr> sources;
    /// Only the tests whose names hold this.
    std::string only;
    /// Gets what the tests SELECT.
    query::Sink* sink = nullptr;
    std::function<void(const TestResult&)> on_result;
};

/// In the order they were written. Call it within a transaction. Throws Error only if no test can be run.
std::vector<TestResult> run_tests(query::World& world, const TestRequest& request = {});

} // namespace rpgdb::session
