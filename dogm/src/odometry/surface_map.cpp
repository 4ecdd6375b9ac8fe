#include "odometry/surface_map.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <utility>

#include "base/constants.hpp"
#include "threads.hpp"

namespace dogm::odometry {
namespace {

/// A voxel that so many sweeps have not hit is forgotten, since the pose has drifted meanwhile.
constexpr std::uint32_t kRememberedSweeps = 256;

std::uint32_t tag_of(std::uint64_t key) {
  return static_cast<std::uint32_t>(hash_of(key)) | 1U;
}

}  // namespace

SurfaceMap::Address SurfaceMap::address_of(Shape shape, int level, const Vec3& place_m) {
  // Each level's grid is shifted, so that a wall on the border of one lies within another.
  constexpr double kFarOff = 1ULL << 36U;
  const double size_m = voxel_m(level);
  const double shift = kFarOff + 0.37 * 4 * (level + 1);
  const double per_m = 4 / size_m;
  Address address{.key = 4U * static_cast<unsigned>(shape) + level, .shape = shape, .level = level};
  const auto split = [&](double m) {
    const double quarters = m * per_m + shift;
    const auto whole = static_cast<std::int64_t>(quarters);
    address.key = address.key << 20U | (static_cast<std::uint64_t>(whole) >> 2U & 0xfffffU);
    address.cell = 4 * address.cell + static_cast<int>(whole & 3);
    return (quarters - static_cast<double>(whole & ~std::int64_t{3})) * (size_m / 4);
  };
  address.within_m = {split(place_m.x), split(place_m.y), split(shape == Shape::kPlane ? place_m.z : 0)};
  address.corner_m = place_m - address.within_m;
  return address;
}

void SurfaceMap::clear() {
  for (Level& level : levels_) {
    if (!level.voxels.empty()) std::ranges::fill(level.table, Slot{});
    level.voxels.clear();
  }
  sweeps_ = 0;
}

SurfaceMap::Slot& SurfaceMap::slot_for(Level& level, std::uint64_t key) const {
  const std::uint32_t tag = tag_of(key);
  for (std::size_t index = home_of(key);; ++index) {
    Slot& slot = level.table[index & (slots_ - 1)];
    if (slot.tag == 0 || (slot.tag == tag && level.voxels[slot.voxel].key == key)) return slot;
  }
}

void SurfaceMap::prefetch(std::span<const Address> addresses) const {
  if (sweeps_ == 0) return;
  for (const Address& address : addresses) __builtin_prefetch(&levels_[address.level].table[home_of(address.key)]);
  for (const Address& address : addresses) {
    const Level& level = levels_[address.level];
    if (level.voxels.empty()) continue;
    const Voxel& voxel = level.voxels[level.table[home_of(address.key)].voxel];
    for (const void* part :
         std::initializer_list<const void*>{&voxel.key, &voxel.patch.weight, &voxel.moments.products})
      __builtin_prefetch(part);
  }
  // To the compiler a function that only prefetches does nothing, and it would drop the call.
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

Patch SurfaceMap::fit(const Address& address, const Voxel& voxel) {
  using model::kSurfaceM;
  const Shape shape = address.shape;
  const int least_cells = shape == Shape::kPlane ? 5 : shape == Shape::kLine ? 3 : 1;
  if (std::popcount(voxel.cells) < least_cells) return {};
  const Spread spread = spread_of(voxel.moments);
  // Without heights the thinnest axis is the vertical.
  const int across = shape == Shape::kPlane ? 0 : shape == Shape::kLine ? 1 : 2;
  const double thickness_m = spread.sigma_m[across];
  const double size_m = voxel_m(address.level);
  // A hedge is a rough surface, and may be all there is. A scan's rough lines are furniture, of which others are sharp.
  const double thickest_m =
      shape == Shape::kPost ? model::kLinkM / 3 : kSurfaceM + size_m * (shape == Shape::kPlane ? 0.125 : kSurfaceM);
  if (thickness_m > thickest_m) return {};
  if (shape != Shape::kPost && spread.sigma_m[across + 1] < std::max(2 * thickness_m, size_m / 8)) return {};
  Vec3 normal = spread.axes[across];
  if (shape == Shape::kLine) normal = cross({0, 0, 1}, spread.axes[2]);
  return {voxel.corner_m + voxel.moments.mean(), normal, 1 / (1 + std::pow(thickness_m / kSurfaceM, 2)),
          thickness_m < kSurfaceM && voxel.last_sweep - voxel.first_sweep >= kSettledSweeps};
}

void SurfaceMap::add(const Address& address) {
  std::vector<Voxel>& voxels = levels_[address.level].voxels;
  Slot& slot = slot_for(levels_[address.level], address.key);
  if (slot.tag == 0) {
    if (voxels.size() == slots_ / 2) return;
    slot = {tag_of(address.key), static_cast<std::uint32_t>(voxels.size())};
    voxels.push_back({.key = address.key, .first_sweep = sweeps_, .corner_m = address.corner_m});
  }
  Voxel& voxel = voxels[slot.voxel];
  // False returns come to lie everywhere in the end, but a post shows in one sweep after another.
  bool begins_again = address.shape == Shape::kPost && voxel.first_sweep == voxel.last_sweep &&
                      sweeps_ - voxel.last_sweep > kSettledSweeps;
  if (voxel.last_sweep != sweeps_ && voxel.is_full()) {
    if (std::exchange(voxel.fitting, Fitting::kDone) == Fitting::kDue) voxel.patch = fit(address, voxel);
    begins_again = voxel.patch.weight == 0;
  }
  if (begins_again) voxel = {.key = voxel.key, .first_sweep = sweeps_, .corner_m = voxel.corner_m};
  voxel.last_sweep = sweeps_;
  if (voxel.fitting == Fitting::kDone && voxel.is_full()) return;
  voxel.moments.add(address.within_m);
  voxel.cells |= std::uint64_t{1} << address.cell;
  voxel.fitting = Fitting::kDue;
}

void SurfaceMap::forget_the_oldest() {
  std::array<std::size_t, kRememberedSweeps + 1> by_age{};
  for (const Level& level : levels_) {
    for (const Voxel& voxel : level.voxels) ++by_age[std::min(sweeps_ - voxel.last_sweep, kRememberedSweeps)];
  }
  std::uint32_t ages = 1;
  for (std::size_t kept = by_age[0]; ages < kRememberedSweeps && kept + by_age[ages] < slots_ / 4; ++ages)
    kept += by_age[ages];
  Threads::each(kLevels, 1, [&](int index) {
    Level& level = levels_[index];
    std::erase_if(level.voxels, [&](const Voxel& voxel) { return sweeps_ - voxel.last_sweep >= ages; });
    std::ranges::fill(level.table, Slot{});
    for (std::uint32_t i = 0; i < level.voxels.size(); ++i)
      slot_for(level, level.voxels[i].key) = {tag_of(level.voxels[i].key), i};
  });
}

void SurfaceMap::insert_level(int level, const Points& points, const Pose& world_from_vehicle, const Twist& twist) {
  const Turn turn{world_from_vehicle};
  std::array<Address, 64> batch;
  std::size_t count = 0;
  const auto add_batch = [&] {
    const std::span addresses{batch.data(), std::exchange(count, 0)};
    prefetch(addresses);
    for (const Address& address : addresses) add(address);
  };
  for (const Point& point : points.all) {
    // A few of a cloud's points fill the voxels that are far larger than it needs.
    if (level < point.level || (level > point.level + 1 && points.has_cloud && !point.is_matched)) continue;
    batch.at(count++) = address_of(point.shape, level, world_from_vehicle.translation + turn(deskewed(point, twist)));
    if (count == batch.size()) add_batch();
  }
  add_batch();
}

void SurfaceMap::insert(const Points& points, const Pose& world_from_vehicle, const Twist& twist) {
  std::size_t voxels = 0;
  for (Level& level : levels_) {
    level.table.resize(slots_);
    level.voxels.reserve(slots_ / 2);
    voxels += level.voxels.size();
  }
  if (voxels > slots_ * 3 / 8 || sweeps_ % kRememberedSweeps == kRememberedSweeps - 1) forget_the_oldest();
  ++sweeps_;
  // The largest voxels take the most points, and so begin first.
  Threads::each(kLevels, std::ssize(points.all) > kFewPoints ? 1 : kLevels,
                [&](int i) { insert_level(kLevels - 1 - i, points, world_from_vehicle, twist); });
}

std::optional<Patch> SurfaceMap::find(const Address& address) {
  Level& level = levels_[address.level];
  if (level.voxels.empty()) return std::nullopt;
  const Slot& slot = slot_for(level, address.key);
  if (slot.tag == 0) return std::nullopt;
  Voxel& voxel = level.voxels[slot.voxel];
  if (voxel.first_sweep == voxel.last_sweep && sweeps_ > 2) return std::nullopt;
  const std::atomic_ref fitting{voxel.fitting};
  Fitting state = fitting.load(std::memory_order_acquire);
  const Patch patch = state == Fitting::kDone ? voxel.patch : fit(address, voxel);
  // Threads that meet here have all fitted the same patch, and one stores it.
  if (state == Fitting::kDue && fitting.compare_exchange_strong(state, Fitting::kBeingStored)) {
    voxel.patch = patch;
    fitting.store(Fitting::kDone, std::memory_order_release);
  }
  return patch.weight > 0 ? std::optional{patch} : std::nullopt;
}

}  // namespace dogm::odometry
