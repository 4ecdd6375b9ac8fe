/// @file
/// What the user has clicked on, and what the tracker says of it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "player.hpp"
#include "scene.hpp"

namespace dogm::demo {

/// A track, for as long as it lives; else a place, which for a track is where it was last.
class Selection {
 public:
  struct CellMoment {
    Stamp stamp = 0;
    Cell cell;
  };

  /// Takes the object at a pixel, or else the nearest return, or else the floor. Nothing for the sky.
  /// This and refresh() are for a player that is settled.
  static std::optional<Selection> pick(glm::dvec2 pixel, const Player& player, const Scene& scene,
                                       const ViewState& state);
  /// Asks the tracker again.
  void refresh(const Player& player);

  glm::dvec2 place_m() const { return place_m_; }
  const Explanation& explanation() const { return explanation_; }
  /// Of the explanation's track, and that as an object, if there is one.
  const std::optional<Life>& life() const { return life_; }
  const std::optional<Object>& object() const { return object_; }
  /// The place's cell, by the number of the update, since it was selected. Empty outside the grid.
  const std::map<std::size_t, CellMoment>& cells() const { return cells_; }

 private:
  Selection(glm::dvec2 place_m, double radius_m, std::uint64_t serial)
      : place_m_{place_m}, radius_m_{radius_m}, serial_{serial} {}

  void note_cell(const Player& player);

  glm::dvec2 place_m_;
  double radius_m_;
  std::uint64_t serial_;  // Of a Life, or 0.
  Explanation explanation_;
  std::optional<Life> life_;
  std::optional<Object> object_;
  std::map<std::size_t, CellMoment> cells_;
};

}  // namespace dogm::demo
