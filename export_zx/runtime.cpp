#include "export_zx/runtime.hpp"

#include "grammar/diagnostic.hpp"

#include <algorithm>
#include <sstream>

namespace rpgdb::zx {

std::map<std::string_view, std::string_view> runtime_files();

int Symbols::operator[](std::string_view name) const {
    const auto found = values.find(name);
    if (found == values.end()) {
        throw Error("the disk's runtime has no '" + std::string(name) + "'", "export it again with this rpgdb");
    }
    return found->second;
}

void Runtime::patch(std::string_view field, ByteSpan content) {
    std::ranges::copy(content, &code.at(symbols[field] - symbols["origin"]));
}

void Runtime::patch(std::string_view field, std::size_t value, int size) {
    store(code, symbols[field] - symbols["origin"], value, size);
}

Bytes Runtime::read(std::string_view field, std::size_t size) const {
    const std::size_t start = (symbols[field] - symbols["origin"]) & 0xFFFF;
    if (start + size > code.size()) {
        throw Error("the disk's runtime is damaged", "export the game again");
    }
    return {&code[start], code.data() + start + size};
}

Runtime blank_runtime() {
    const auto files = runtime_files();
    Runtime runtime;
    append(runtime.code, bytes_of(files.at("runtime.bin")));
    // As `nm -P` lists them: a name, a kind and a hexadecimal value.
    std::istringstream listing{std::string(files.at("runtime.sym"))};
    std::string name;
    std::string kind;
    for (unsigned long value = 0; listing >> name >> kind >> std::hex >> value;) {
        if (!name.starts_with('.') && !name.starts_with('_')) {
            runtime.symbols.values[name] = static_cast<int>(value);
        }
    }
    return runtime;
}

} // namespace rpgdb::zx
