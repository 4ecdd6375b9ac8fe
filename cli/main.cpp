#include "commands.hpp"

int main(int argc, char** argv) {
  using namespace dogm::cli;
  const std::vector<dogm::playback::Command> subcommands{
      run_command(),      info_command(),     config_command(), devices_command(),
      simulate_command(), evaluate_command(), bench_command(),
  };
  return dogm::playback::run_program({"dogm", "Tracks a dynamic occupancy grid, and the objects in it."}, subcommands,
                                     argc, argv);
}
