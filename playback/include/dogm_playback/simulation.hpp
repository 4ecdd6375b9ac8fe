/// @file
/// The simulator as an input: its frames as updates, and their truth for the evaluation and the viewer.
#pragma once

#include <memory>
#include <string>

#include <dogm_simulator/simulator.hpp>
#include <dogm_utils/settings.hpp>
#include <dogm_utils/source.hpp>
#include <dogm_utils/truth.hpp>

#include "dogm_playback/pilot.hpp"

namespace dogm::playback {

/// The preset, parameters and sensor models that a scenario asks for.
utils::Settings settings_of(const sim::Scenario& scenario);

/// Plays the sensors that `input.topics` names, or all, with the models of `sensors.NAME`.
/// A vehicle with a goal is steered by a Pilot with these settings, and the updates end when it arrives.
/// @throws InputError for a name that the scenario lacks.
std::unique_ptr<utils::Source> simulated_source(sim::Scenario scenario, const utils::Settings& settings,
                                                Sight sight = Sight::kForecast);

/// The truth behind an update of a simulated source, for as long as the update lives; null for any other update.
const utils::Truth* truth_of(const utils::Update& update);

/// Likewise the goal, the plan and the contacts; null too if the vehicle has no goal.
const Journey* journey_of(const utils::Update& update);

/// All of `dogm simulate`: writes the recording, the truth, the scenario and the settings that it asks for.
void record_scenario(const sim::Scenario& scenario, const std::string& folder, bool overwrite);

}  // namespace dogm::playback
