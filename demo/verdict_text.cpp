#include "verdict_text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <dogm_utils/occupancy.hpp>

namespace dogm::demo {
namespace {

std::string name_of(const TrackState& track) {
  return track.object_id != 0 ? fmt::format("object {}", track.object_id) : "a track that is not confirmed";
}

VerdictText words_for_cell(const Selection& selection) {
  if (selection.cells().empty()) return {"Outside the grid", "The tracker keeps nothing of this place."};
  const Cell& cell = selection.cells().rbegin()->second.cell;
  if (cell.occupied >= utils::kDecision && cell.dynamic >= utils::kDecision)
    return {"Moving", "Nothing was hit here just now. The particles of something that moved have come here."};
  if (cell.occupied >= utils::kDecision)
    return {"Static", "No return here was tested just now. Something was hit here, and no beam has cleared it since."};
  if (cell.free >= utils::kDecision) return {"Free", "Beams pass through here, or meet the ground."};
  return {"Unknown", "No beam has lately shown this place to be free or occupied."};
}

VerdictText words_for_track(const Selection& selection, const TrackState& track) {
  const Explanation& why = selection.explanation();
  const double speed_mps = std::hypot(track.vx, track.vy);
  if (track.ends) return {"Track ends", "It is given up here, or has become part of another track."};
  if (track.object_id == 0) {
    const char* lack = !track.moving ? "It does not clearly move."
                       : track.log_odds <= why.confirming_log_odds
                           ? "Its odds are still too low for an object."
                           : "Its odds are high, but an object must also have travelled, and clearly show motion.";
    return {"Not confirmed", fmt::format("It may move at {:.1f} m/s. {}", speed_mps, lack)};
  }
  const std::string title = fmt::format("Object {} {}", track.object_id, track.moving ? "moves" : "stands");
  if (why.samples.empty())
    return {title, fmt::format("The last update did not hit it. It was last seen {:.1f} s ago.", track.unseen_s)};
  if (!track.moving) return {title, "It has moved before, so it keeps its box while it stands."};
  if (why.score > why.chance_score)
    return {title, fmt::format("Motion at {:.1f} m/s explains the earlier sweeps better than rest does.", speed_mps)};
  return {title, fmt::format("This sweep proves little, so it keeps {:.1f} m/s from the earlier ones.", speed_mps)};
}

}  // namespace

VerdictText put_in_words(const Selection& selection) {
  const Explanation& why = selection.explanation();
  const double speed_mps = std::hypot(why.vx, why.vy);
  if (const std::optional<Life>& life = selection.life()) {
    const TrackState& track = life->moments.back().state;
    if (why.reason == Reason::kTracked) return words_for_track(selection, track);
    return {"Static",
            fmt::format("It lies by {}, but shows no motion with it at {:.1f} m/s.", name_of(track), speed_mps)};
  }
  if (why.reason == Reason::kNoSample) return words_for_cell(selection);
  if (why.reason == Reason::kMovesUnowned) {
    return {"Moving", fmt::format("Motion at {:.1f} m/s explains the earlier sweeps better than rest does. It has no "
                                  "track: see objects.enabled and objects.max_count.",
                                  speed_mps)};
  }
  if (why.reason == Reason::kNoVelocity)
    return {"Static",
            fmt::format("It shows signs of motion, but the best velocity, {:.1f} m/s, fails the test.", speed_mps)};
  if (std::ranges::none_of(why.samples, &SampleEvidence::asked))
    return {"Static", "Its sensor has no earlier sweep yet, and what shows no motion is static."};
  const auto signs = std::ranges::count_if(why.samples, &SampleEvidence::has_sign);
  return {"Static", signs == 0 ? "None of its points shows a sign of motion, so no velocity was tried."
                               : fmt::format("Signs of motion on {} of its {} points are too few to try a velocity.",
                                             signs, why.samples.size())};
}

}  // namespace dogm::demo
