// The front door: a world, wherever it is kept, with everything that queries can ask of it.
//
//     Session session("wilds.rpgdb");
//     session.run({source}, sink);                                  // one transaction
//     session.transact(Access::read, [&] { image = build_image(session.world()); });
#pragma once

#include "dbms/query/world.hpp"

namespace rpgdb::session {

using query::Access;

/// One of the worlds that are built into the program: "empty", "wilds".
struct Sample {
    std::string name;
};

/// Everything here throws Error.
class Session {
public:
    explicit Session(const std::string& path);
    /// In memory. Changes are kept nowhere but by copy_to().
    explicit Session(const Sample& sample);
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Use it within transact().
    [[nodiscard]] query::World& world() { return *world_; }

    /// If `work` returns and the definitions still hold, its changes are saved. Otherwise nothing has changed.
    void transact(Access access, const std::function<void()>& work);

    /// As one transaction.
    void run(const std::vector<catalog::SourcePtr>& sources, query::Sink& sink);
    /// The same, for RQL that the program wrote. Gives the last result, which is empty if there is none.
    query::Result query(std::string rql);

    /// Refuses if there is something at that path already.
    void copy_to(const std::string& path);

private:
    void equip();

    std::unique_ptr<query::World> world_;
};

} // namespace rpgdb::session
