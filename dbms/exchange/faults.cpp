#include "dbms/exchange/faults.hpp"

#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace rpgdb::exchange {
namespace {

constexpr std::size_t most_faults = 50;

/// By file and line.
std::vector<Error> in_order(std::vector<Error> faults) {
    std::stable_sort(faults.begin(), faults.end(),
                     [](const Error& a, const Error& b) { return strverscmp(a.what(), b.what()) < 0; });
    return faults;
}

class FaultList : public Error {
public:
    FaultList(const std::vector<Error>& faults, const std::string& summary)
        : Error(faults.front()), all(std::make_shared<const std::vector<Error>>(in_order(faults))),
          report_(text::join(*all, "\n", [](const Error& fault) { return fault.what(); }) + "\n" + summary) {}

    const char* what() const noexcept override { return report_.what(); }

    std::shared_ptr<const std::vector<Error>> all;

private:
    std::runtime_error report_;
};

} // namespace

void Faults::add(const Error& fault) {
    if (faults_.size() == most_faults) {
        throw FaultList(faults_, fmt::format("These are the first {} faults; nothing was changed.", most_faults));
    }
    faults_.push_back(fault);
}

void Faults::raise() const {
    if (faults_.size() == 1) {
        throw Error(faults_.front());
    }
    if (!faults_.empty()) {
        throw FaultList(faults_, fmt::format("{} faults; nothing was changed.", faults_.size()));
    }
}

std::vector<Error> faults_in(const Error& error) {
    const auto* list = dynamic_cast<const FaultList*>(&error);
    return list != nullptr ? *list->all : std::vector{error};
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace rpgdb::exchange
