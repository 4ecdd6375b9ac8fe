/// @file
/// All that the programs print goes through here, so that text from a file cannot steer the terminal.
#pragma once

#include <string_view>

#include <dogm_utils/source.hpp>

namespace dogm::playback {

/// Writes results to the standard output. @throws Error if it is closed or full.
void print(std::string_view text);

/// Writes a line to the standard error.
void note(std::string_view line);

/// Shows a line that the next one replaces. Where the standard error is no terminal, lines come seldom and stay.
void show_progress(std::string_view line);

/// Sends a source's remarks to note().
utils::Log terminal_log();

/// From now on Ctrl-C, SIGTERM and SIGHUP only make interrupted() true, so that the program can tidy up; a second
/// one ends it at once. run_program() passes the signal on when the action has thrown.
void catch_interrupts();
bool interrupted();
/// Ends the process by the signal that was caught, if any, so that a calling script stops too.
void pass_on_interrupt();

}  // namespace dogm::playback
