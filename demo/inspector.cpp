#include "inspector.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "pen.hpp"
#include "theme.hpp"
#include "verdict_text.hpp"

namespace dogm::demo {
namespace {

bool has_entered(const SampleEvidence& sample) {
  return sample.entered > 0;
}
bool has_vacated(const SampleEvidence& sample) {
  return sample.vacated > 0;
}
bool is_refuted(const SampleEvidence& sample) {
  return sample.refuted > 0;
}
// The newest sweep alone hits nearly everything slow.
bool has_stayed(const SampleEvidence& sample) {
  return 2 * sample.stayed > sample.asked;
}

glm::dvec3 from_vec3(const Vec3& place) {
  return {place.x, place.y, place.z};
}

// The width of the card's content, and its left edge.
struct Lane {
  glm::dvec2 corner = from_im(ImGui::GetCursorScreenPos());
  double width = ImGui::GetContentRegionAvail().x;
};

void write_small(glm::dvec2 corner, const std::string& text, utils::Color color) {
  ImGui::GetWindowDrawList()->AddText(nullptr, em(0.8F), im(corner), packed(color), text.c_str());
}

// A name, a bar and a number on one line. A share above 0 is `marked`.
void draw_bar(const char* name, double share, const std::string& value, utils::Color color, double marked = 0) {
  const Lane lane;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::dvec2 start = lane.corner + glm::dvec2{em(4.6F), em(0.3F)};
  const glm::dvec2 size{lane.width - em(4.6F) - em(3.2F), em(0.5F)};
  list.AddText(im(lane.corner), packed(color), name);
  list.AddRectFilled(im(start), im(start + size), packed(kControlColor), em(0.15F));
  if (share > 0) {
    const glm::dvec2 filled{std::max(std::min(share, 1.0) * size.x, 2.0), size.y};
    list.AddRectFilled(im(start), im(start + filled), packed(color), em(0.15F));
  }
  list.AddText(im(lane.corner + glm::dvec2{lane.width - ImGui::CalcTextSize(value.c_str()).x, 0}),
               packed(utils::kInkColor), value.c_str());
  ImGui::Dummy(im({lane.width, em(1)}));
  if (marked <= 0) return;
  const glm::dvec2 mark = start + glm::dvec2{marked * size.x, 0};
  list.AddLine(im(mark - glm::dvec2{0, size.y / 2}), im(mark + glm::dvec2{0, 1.5 * size.y}), packed(utils::kInkColor),
               em(0.1F));
}

void explain_on_hover(const char* text) {
  if (!ImGui::IsItemHovered()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(20));
  ImGui::TextUnformatted(text);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void draw_testimonies(const Explanation& why) {
  const std::size_t all = why.samples.size();
  ImGui::Spacing();
  ImGui::TextDisabled("OF ITS %zu POINT%s", all, all == 1 ? "" : "S");
  explain_on_hover("One point stands for all returns in a voxel. Each is put to up to four sweeps of the last second.");
  const auto draw_count = [&](const char* name, const auto& member, utils::Color color, const char* meaning) {
    const auto count = std::ranges::count_if(why.samples, member);
    draw_bar(name, static_cast<double>(count) / static_cast<double>(all), std::to_string(count), color);
    explain_on_hover(meaning);
  };
  const bool was_tested = why.reason != Reason::kNoSigns;
  if (was_tested) {
    draw_count("entered", has_entered, kEnteredColor,
               "For: an earlier sweep hit where it came from, and saw through its place or its Doppler value shows "
               "motion. Drawn as a dot.");
    draw_count("vacated", has_vacated, kVacatedColor,
               "For: where it came from was hit, and is seen through now. Drawn there, as a ring.");
    draw_count("refuted", is_refuted, kRefutedColor,
               "Against: an earlier sweep saw through where it would have come from, or its Doppler value disagrees. "
               "Drawn there, as a cross.");
  } else {
    draw_count("signs", &SampleEvidence::has_sign, kEnteredColor,
               "Its place was seen through or uncovered, or it has a clear Doppler value. Drawn as a dot.");
  }
  draw_count("stayed", has_stayed, kStayedColor, "Most earlier sweeps hit its place too. Drawn as a small dot.");
  if (!was_tested) return;
  constexpr double kFullScore = 2;
  draw_bar("score", why.score / kFullScore, fmt::format("{:.2f}", why.score), kAccentColor,
           why.chance_score / kFullScore);
  explain_on_hover("The balance of for and against. Scenery reaches the mark by chance, and 1 leaves no doubt.");
}

// Values over the last seconds, which end at its right edge.
class Chart {
 public:
  Chart(double seconds, double least, double most)
      : seconds_{std::clamp(seconds, 2.0, Lives::kKeptS)}, least_{least}, most_{most} {
    list_.AddRectFilled(im(lane_.corner), im(lane_.corner + size_), packed(utils::kUnknownColor), em(0.25F));
    const glm::dvec2 below = lane_.corner + glm::dvec2{0, size_.y + em(0.15F)};
    write_small(below, fmt::format("{:.1f} s ago", seconds_), kDimColor);
    write_small(below + glm::dvec2{size_.x - 0.8 * ImGui::CalcTextSize("now").x, 0}, "now", kDimColor);
    ImGui::Dummy(im(size_ + glm::dvec2{0, em(1)}));
  }

  void level(double value, const char* name) {
    list_.AddLine(im(at({seconds_, value})), im(at({0, value})), packed(kDimColor, 0.6F));
    const double width = 0.8 * ImGui::CalcTextSize(name).x;
    write_small(at({0, value}) + glm::dvec2{-width, em(0.1F)}, name, kDimColor);
  }

  /// Each point is seconds ago and a value, the oldest first.
  void curve(const std::vector<glm::dvec2>& points, utils::Color color) {
    std::vector<ImVec2> pixels;
    for (const glm::dvec2 point : points) {
      if (point.x <= seconds_) pixels.push_back(im(at(point)));
    }
    if (pixels.empty()) return;
    list_.AddPolyline(pixels.data(), static_cast<int>(pixels.size()), packed(color), 0, em(0.13F));
    list_.AddCircleFilled(pixels.back(), em(0.2F), packed(color));
  }

 private:
  glm::dvec2 at(glm::dvec2 point) const {
    const glm::dvec2 margin{em(0.45F)};
    const glm::dvec2 share{1 - point.x / seconds_, std::clamp((most_ - point.y) / (most_ - least_), 0.0, 1.0)};
    return lane_.corner + margin + share * (size_ - 2.0 * margin);
  }

  ImDrawList& list_ = *ImGui::GetWindowDrawList();
  Lane lane_;
  glm::dvec2 size_{lane_.width, em(4.6F)};
  double seconds_, least_, most_;
};

void draw_odds(const Life& life, const Explanation& why) {
  ImGui::Spacing();
  ImGui::TextDisabled("LOG ODDS THAT IT IS REAL: %.1f", life.moments.back().state.log_odds);
  explain_on_hover("They sum its scores above chance over time. The curve is grey until it is confirmed.");
  std::vector<glm::dvec2> all;
  std::vector<glm::dvec2> confirmed;
  double most = 2 * why.confirming_log_odds;
  for (const auto& [stamp, track] : life.moments) {
    all.emplace_back(seconds_between(stamp, life.moments.back().stamp), track.log_odds);
    if (track.object_id != 0) confirmed.push_back(all.back());
    most = std::max<double>(most, track.log_odds);
  }
  Chart chart{all.front().x, -why.confirming_log_odds / 2, most};
  chart.level(why.confirming_log_odds, "needed for an object");
  chart.curve(all, kDimColor);
  chart.curve(confirmed, kAccentColor);
}

void draw_cell(const std::map<std::size_t, Selection::CellMoment>& cells) {
  struct Curve {
    const char* name;
    float Cell::* value;
    utils::Color color;
  };
  constexpr std::array<Curve, 3> kCurves{{{"free", &Cell::free, kAccentColor},
                                          {"occupied", &Cell::occupied, kStayedColor},
                                          {"dynamic", &Cell::dynamic, kForecastColor}}};
  const Selection::CellMoment& last = cells.rbegin()->second;
  ImGui::Spacing();
  ImGui::TextDisabled("ITS CELL, SINCE THE CLICK");
  for (const Curve& curve : kCurves)
    draw_bar(curve.name, last.cell.*curve.value, fmt::format("{:.2f}", last.cell.*curve.value), curve.color);
  Chart chart{seconds_between(cells.begin()->second.stamp, last.stamp), 0, 1};
  for (const Curve& curve : kCurves) {
    std::vector<glm::dvec2> points;
    points.reserve(cells.size());
    for (const auto& [number, moment] : cells)
      points.emplace_back(std::abs(seconds_between(moment.stamp, last.stamp)), moment.cell.*curve.value);
    chart.curve(points, curve.color);
  }
}

}  // namespace

void draw_evidence(const Selection& selection, const Camera& camera) {
  constexpr std::size_t kMostDrawn = 6000;
  ImGui::GetBackgroundDrawList()->AddRectFilled(im(camera.corner), im(camera.corner + camera.size),
                                                packed(utils::kUnknownColor, 0.55F));
  Pen pen{camera};
  const Explanation& why = selection.explanation();
  if (why.reason != Reason::kTracked) {
    pen.ring(camera.floor.at(selection.place_m()), em(0.6F), packed(kAccentColor));
  } else if (const std::optional<Object>& object = selection.object()) {
    pen.box(box_of(*object, camera.floor), packed(utils::kInkColor, 0.7F), 0, em(0.08F));
  }
  const auto for_each_sample = [&](const auto& draw) {
    for (std::size_t i = 0; i < why.samples.size(); i += 1 + why.samples.size() / kMostDrawn) draw(why.samples[i]);
  };
  // What says least comes first, so that it covers nothing.
  for_each_sample([&](const SampleEvidence& sample) {
    pen.dot(from_vec3(sample.place_m), em(0.1F), packed(has_stayed(sample) ? kStayedColor : kDimColor));
  });
  for_each_sample([&](const SampleEvidence& sample) {
    if (has_vacated(sample)) pen.ring(from_vec3(sample.vacated_at_m), em(0.17F), packed(kVacatedColor));
    if (why.reason == Reason::kNoSigns ? sample.has_sign : has_entered(sample))
      pen.dot(from_vec3(sample.place_m), em(0.15F), packed(kEnteredColor));
  });
  for_each_sample([&](const SampleEvidence& sample) {
    if (is_refuted(sample)) pen.cross(from_vec3(sample.refuted_at_m), em(0.17F), packed(kRefutedColor));
  });
}

bool draw_inspector(const Selection& selection, const Camera& camera) {
  ImGui::SetNextWindowPos(im(camera.corner + glm::dvec2{camera.size.x - em(0.8F), em(0.8F)}), ImGuiCond_Always, {1, 0});
  ImGui::SetNextWindowSize({em(19), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
  ImGui::Begin("inspector", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoFocusOnAppearing);
  const VerdictText text = put_in_words(selection);
  ImGui::PushFont(large_font());
  ImGui::TextUnformatted(text.title.c_str());
  ImGui::PopFont();
  ImGui::SameLine(em(16.6F));
  const bool closed = ImGui::Button("\u00d7", {em(1.5F), em(1.5F)});
  ImGui::TextWrapped("%s", text.reason.c_str());

  const Explanation& why = selection.explanation();
  if (!why.samples.empty()) draw_testimonies(why);
  if (const std::optional<Life>& life = selection.life(); life && why.reason == Reason::kTracked) {
    draw_odds(*life, why);
  } else if (!selection.cells().empty()) {
    draw_cell(selection.cells());
  }
  ImGui::End();
  ImGui::PopStyleVar();
  return !closed;
}

}  // namespace dogm::demo
