// Reading a folder means running all its definitions, which takes ten times as long as a query. So the database that
// came of it is kept under ~/.cache/rpgdb, with the files that it came from, and is used while they are the same to the
// byte and the program is too. There are a few slots, which folders share by their paths. They may be deleted at any
// time.
#pragma once

#include "dbms/exchange/folder.hpp"
#include "dbms/storage/connection.hpp"

namespace rpgdb::exchange {

/// All or nothing. False if `to` is in a transaction.
[[nodiscard]] bool copy_database(storage::Connection& from, storage::Connection& to);

class FolderCache {
public:
    FolderCache(const std::string& folder, const Files& files);

    /// Puts the database into a connection that is in no transaction. False if none is kept for these files.
    bool fetch(storage::Connection& connection) const;
    /// If it cannot be kept, nothing is lost but time.
    void keep(storage::Connection& connection) const;

private:
    [[nodiscard]] static std::string heading(const Files::value_type& file);

    const Files& files_;
    std::string slot_;
    /// The slot holds this, which tells the program, then each file under its heading, then the database.
    std::string stamp_;
};

} // namespace rpgdb::exchange
