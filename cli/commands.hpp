/// @file
/// The subcommands of `dogm`, one file each.
#pragma once

#include <dogm_playback/command_line.hpp>

namespace dogm::cli {

playback::Command run_command();
playback::Command info_command();
playback::Command config_command();
playback::Command devices_command();
playback::Command simulate_command();
playback::Command evaluate_command();
playback::Command bench_command();

}  // namespace dogm::cli
