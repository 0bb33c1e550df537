// Results as text: a table for people, CSV, JSON or Markdown.
#pragma once

#include "dbms/query/result.hpp"

#include <functional>
#include <memory>

namespace rpgdb::exchange {

/// Gets the text in large pieces, the last of them at the end of each result.
using Print = std::function<void(std::string_view)>;

[[nodiscard]] std::vector<std::string> format_names();

/// `format` is one of format_names().
[[nodiscard]] std::unique_ptr<query::Sink> formatter(std::string_view format, Print print);

} // namespace rpgdb::exchange
