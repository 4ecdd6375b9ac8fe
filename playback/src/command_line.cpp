#include "dogm_playback/command_line.hpp"

#include <csignal>
#include <new>

#include <CLI/CLI.hpp>
#include <dogm/devices.hpp>
#include <dogm/errors.hpp>

#include "dogm_playback/terminal.hpp"

namespace dogm::playback {
namespace {

constexpr int kDone = 0;
constexpr int kFailed = 1;
constexpr int kBadInput = 2;

CLI::Option* bind_option(CLI::App& app, const Option& option, bool* flag) {
  return app.add_flag(option.name, *flag, option.help);
}

CLI::Option* bind_option(CLI::App& app, const Option& option, std::vector<std::string>* values) {
  // One value each time, taken as it is: a list would swallow a positional argument that follows.
  return app.add_option(option.name, CLI::callback_t{}, option.help)
      ->take_all()
      ->each([values](const std::string& value) { values->push_back(value); });
}

CLI::Option* bind_option(CLI::App& app, const Option& option, std::vector<double>* values) {
  return app.add_option(option.name, *values, option.help)->delimiter(',')->allow_extra_args(false);
}

template <typename T>
CLI::Option* bind_option(CLI::App& app, const Option& option, std::optional<T>* value) {
  return app.add_option_function<T>(option.name, [value](const T& given) { *value = given; }, option.help);
}

template <typename T>
CLI::Option* bind_option(CLI::App& app, const Option& option, T* value) {
  return app.add_option(option.name, *value, option.help);
}

void add_options(CLI::App& app, const Command& command) {
  // An unset shell variable must not pass for an option that was left out.
  const auto refuse_empty = [](const std::string& value) { return value.empty() ? "the value is empty" : ""; };
  for (const Option& option : command.options) {
    std::visit([&](auto* target) { return bind_option(app, option, target); }, option.target)
        ->type_name(option.value_name)
        ->required(option.required)
        ->group(option.group)
        ->check(refuse_empty);
  }
}

/// The help without CLI11's notes on types and counts.
class PlainFormatter final : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : ' ' + option->get_type_name();
  }
};

int parse_and_run(const Command& program, const std::vector<Command>& subcommands, int argc, const char* const* argv) {
  CLI::App app{program.help, program.name};
  app.formatter(std::make_shared<PlainFormatter>());
  app.set_version_flag("--version", program.name + ' ' + std::string{version()});
  app.require_subcommand(0, 1);
  add_options(app, program);
  for (const Command& command : subcommands) add_options(*app.add_subcommand(command.name, command.help), command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return kDone;
  } catch (const CLI::CallForVersion& request) {
    print(std::string{request.what()} + '\n');
    return kDone;
  } catch (const CLI::ParseError& error) {
    const std::string chosen = app.get_subcommands().empty() ? "" : ' ' + app.get_subcommands().front()->get_name();
    throw InputError{std::string{error.what()} + "; see '" + program.name + chosen + " --help'"};
  }

  const Command* chosen = &program;
  for (const Command& command : subcommands) {
    if (app.got_subcommand(command.name)) chosen = &command;
  }
  if (!chosen->action) {
    note(app.help());
    return kBadInput;
  }
  chosen->action();
  return kDone;
}

}  // namespace

int run_program(const Command& program, const std::vector<Command>& subcommands, int argc, const char* const* argv) {
  // A closed pipe and a file size limit then fail the write, and the program can tidy up and say so.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const auto fail = [&program](const std::string& cause, int status) {
    note(program.name + ": error: " + cause);
    pass_on_interrupt();
    return status;
  };
  try {
    return parse_and_run(program, subcommands, argc, argv);
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const ConfigError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory; try fewer particles or a smaller grid", kFailed);
  } catch (const std::exception& error) {
    return fail(error.what(), kFailed);
  }
}

}  // namespace dogm::playback
