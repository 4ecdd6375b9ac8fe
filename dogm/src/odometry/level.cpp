#include "odometry/level.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/constants.hpp"

namespace dogm::odometry {
namespace {

/// A point that lies on a patch, whose normal points to the sensor's side. Places here are from the sensor.
struct Facet {
  Vec3 place_m;
  Vec3 normal;
};

struct Plane {
  Vec3 up;
  double sensor_height_m = 0;
  int support = 0;

  double height_m(const Vec3& place_m) const { return dot(up, place_m) + sensor_height_m; }
};

/// Half a right angle and a little more: a plane that leans further is as likely a wall.
const double kLeastUprightCosine = std::cos(std::numbers::pi / 4 + model::kGlintRad);

std::vector<Facet> facets_of(const Points& points, SurfaceMap& map) {
  map.clear();
  map.insert(points, {}, {});
  std::vector<Facet> facets;
  for (const Point& point : points.all) {
    if (!point.is_matched || point.shape != Shape::kPlane) continue;
    const Vec3 sight_m = point.place_m - points.sensor_m;
    for (int level = kLevels - 1; level >= point.level; --level) {
      const std::optional<Patch> patch = map.find(SurfaceMap::address_of(point.shape, level, point.place_m));
      if (!patch || std::abs(dot(patch->normal, sight_m)) < model::kWidestGapRad * norm(sight_m)) continue;
      facets.push_back({sight_m, std::copysign(1.0, -dot(patch->normal, sight_m)) * patch->normal});
      break;
    }
  }
  return facets;
}

bool lies_on(const Plane& plane, const Facet& facet) {
  return std::abs(plane.height_m(facet.place_m)) < model::kNearM + model::kLeastDoubtRad * norm(facet.place_m) &&
         dot(plane.up, facet.normal) > std::cos(2 * model::kGlintRad);
}

Plane plane_through(const Facet& seed, const std::vector<Facet>& facets) {
  constexpr int kRounds = 4;
  Plane plane{seed.normal, -dot(seed.normal, seed.place_m)};
  for (int round = 0; round < kRounds; ++round) {
    Moments moments;
    for (const Facet& facet : facets) {
      if (lies_on(plane, facet)) moments.add(facet.place_m);
    }
    plane.support = moments.count;
    if (moments.count < model::kIndependentSamples) break;
    const Spread spread = spread_of(moments);
    if (spread.sigma_m[1] > model::kLinkM)
      plane.up = std::copysign(1.0, dot(spread.axes[0], plane.up)) * spread.axes[0];
    plane.sensor_height_m = -dot(plane.up, moments.mean());
  }
  return plane;
}

/// The large planes that have next to nothing behind them, save what a slope explains.
std::vector<Plane> bounding_planes(const Points& points, const std::vector<Facet>& facets) {
  constexpr std::size_t kMostSeeds = 96;
  std::vector<Plane> planes;
  const std::size_t seeds = std::min(facets.size(), kMostSeeds);
  for (std::size_t i = 0; i < seeds; ++i) {
    const Facet& seed = facets[i * facets.size() / seeds];
    if (std::ranges::any_of(planes, [&](const Plane& plane) { return lies_on(plane, seed); })) continue;
    planes.push_back(plane_through(seed, facets));
  }
  std::erase_if(planes, [&](const Plane& plane) {
    if (plane.support < model::kLeastScenery / 2) return true;
    const auto behind = std::ranges::count_if(points.all, [&](const Point& point) {
      if (!point.is_matched) return false;
      const Vec3 place_m = point.place_m - points.sensor_m;
      return plane.height_m(place_m) < -model::kLinkM - model::kWidestGapRad * norm(place_m);
    });
    return static_cast<double>(behind) > model::kTellingShare * plane.support * 2;
  });
  std::ranges::stable_sort(planes, std::greater{}, &Plane::support);
  return planes;
}

/// Whether things stand on a plane: far more of them reach down to it and end in the open than hang over it.
/// Walls, which reach as far as anything is seen, say nothing.
bool carries_things(const Plane& plane, const Points& points) {
  struct Column {
    double lowest_m = INFINITY, highest_m = 0;
    bool is_clear_below = false;
  };
  const Turn turn{levelling(plane.up)};
  std::map<std::pair<long, long>, Column> columns;
  double top_m = 0;
  for (const Point& point : points.all) {
    const Vec3 place_m = turn(point.place_m - points.sensor_m);
    const double height_m = place_m.z + plane.sensor_height_m;
    Column& column = columns[{std::lround(place_m.x / voxel_m(1)), std::lround(place_m.y / voxel_m(1))}];
    column.is_clear_below |= height_m < model::kNearM;
    if (height_m < 2 * model::kNearM) continue;
    column.lowest_m = std::min(column.lowest_m, height_m);
    column.highest_m = std::max(column.highest_m, height_m);
    top_m = std::max(top_m, height_m);
  }
  int standing = 0, hanging = 0;
  for (const auto& [place, column] : columns) {
    if (column.highest_m == 0) continue;
    const bool touches = column.lowest_m < model::kStrideM;
    standing += touches && column.highest_m > model::kStrideM && column.highest_m < top_m - model::kLinkM ? 1 : 0;
    hanging += !touches && column.is_clear_below ? 1 : 0;
  }
  return standing > model::kGateSigmas * hanging + model::kLeastScenery / 4;
}

/// Whether far more surfaces are level or upright by `up` alone than by `other` alone.
bool suits_better(const Vec3& up, const Vec3& other, const std::vector<Facet>& facets) {
  const auto suits = [](const Vec3& axis, const Facet& facet) {
    const double cosine = std::abs(dot(axis, facet.normal));
    return cosine < model::kGlintRad || cosine > std::cos(model::kGlintRad);
  };
  int own = 0, others = 0;
  for (const Facet& facet : facets) {
    own += suits(up, facet) && !suits(other, facet) ? 1 : 0;
    others += suits(other, facet) && !suits(up, facet) ? 1 : 0;
  }
  return own > model::kGateSigmas * others + model::kLeastScenery / 4;
}

}  // namespace

Pose levelling(const Vec3& up) {
  if (up.z >= 0) return Pose{{}, {up.y, -up.x, 0, 1 + up.z}}.normalized();
  const Pose roll{{}, {1, 0, 0, 0}};
  return levelling({up.x, -up.y, -up.z}) * roll;
}

std::optional<Vec3> find_up(const Points& points, const Vec3& expected_up, double trusted_rad, SurfaceMap& map) {
  const std::vector<Facet> facets = facets_of(points, map);
  const std::vector<Plane> planes = bounding_planes(points, facets);
  const auto cosine = [&](const Plane& plane) { return dot(plane.up, expected_up); };
  // Of planes that lean much alike, the largest comes first and stays.
  const Plane* nearest = nullptr;
  for (const Plane& plane : planes) {
    if (cosine(plane) < kLeastUprightCosine) continue;
    if (nearest == nullptr ||
        (cosine(plane) > cosine(*nearest) && dot(plane.up, nearest->up) < std::cos(model::kSeamRad)))
      nearest = &plane;
  }
  if (nearest != nullptr && cosine(*nearest) < std::cos(trusted_rad) && !suits_better(nearest->up, expected_up, facets))
    return std::nullopt;
  // A floor that is in view is believed where the poses say so, and otherwise if it carries things.
  if (nearest != nullptr && (trusted_rad < std::numbers::pi / 4 || planes.size() == 1)) return nearest->up;
  for (const Plane& plane : planes) {
    if (cosine(plane) >= kLeastUprightCosine) continue;
    const bool is_overturned = cosine(plane) < -kLeastUprightCosine;
    if (!(is_overturned || suits_better(plane.up, expected_up, facets)) || !carries_things(plane, points)) continue;
    if (nearest == nullptr || !carries_things(*nearest, points)) return plane.up;
  }
  return nearest != nullptr ? std::optional{nearest->up} : std::nullopt;
}

}  // namespace dogm::odometry
