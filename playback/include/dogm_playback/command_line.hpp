/// @file
/// Programs and subcommands as plain data. The parser behind them is slow to compile, so only one file includes it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace dogm::playback {

struct Option {
  std::string name;        ///< "--out", or "INPUT" for a positional argument.
  std::string value_name;  ///< "DIR". Empty for a positional argument and for a flag.
  std::string help;
  /// Where the value goes. A bool is a flag, and a vector is an option that may be repeated. Numbers may also have
  /// commas between.
  std::variant<bool*, int*, double*, std::string*, std::vector<std::string>*, std::vector<double>*,
               std::optional<std::int64_t>*, std::optional<double>*>
      target;
  bool required = false;
  std::string group = "Options";  ///< Its heading in the help.
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Option> options;
  /// Runs after parsing, and fails by throwing. It owns the options' targets, through a captured shared pointer.
  std::function<void()> action;
};

/// All that main() does: parses, runs the action of the program or of the subcommand chosen, and reports any error.
/// @return 0; 1 for a failure at run time; 2 for bad arguments, an InputError or a ConfigError.
int run_program(const Command& program, const std::vector<Command>& subcommands, int argc, const char* const* argv);

}  // namespace dogm::playback
