#include "dbms/session/library.hpp"

#include "schemas/schemas.hpp"

namespace rpgdb::session {
namespace {

std::optional<query::Module> standard_module(const std::string& name) {
    const schemas::Files texts = schemas::files_in(name + ".rql");
    if (texts.empty()) {
        return std::nullopt;
    }
    query::Module module{std::string(texts.begin()->second)};
    for (const auto& [file, png] : schemas::files_in("art/" + name + "/")) {
        module.pictures.emplace_back(file.substr(0, file.rfind('.')), png);
    }
    return module;
}

} // namespace

query::Library standard_library() {
    return {standard_module, schemas::module_names};
}

} // namespace rpgdb::session
