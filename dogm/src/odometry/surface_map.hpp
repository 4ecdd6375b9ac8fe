#pragma once

#include <optional>
#include <span>

#include "odometry/algebra.hpp"
#include "odometry/points.hpp"

namespace dogm::odometry {

/// A piece of a plane or a line, or a post.
struct Patch {
  Vec3 center_m;
  Vec3 normal;              ///< A post has none.
  double weight = 0;        ///< 1 for a sharp one, less for a rough one, and 0 for points that make no such shape.
  bool is_settled = false;  ///< It has stayed sharp over several sweeps, as nothing that moves does.
};

/// The scenery of the last seconds, as hash tables of voxels in several sizes. A voxel sums its points up and fits one
/// patch to them, so a match costs a look-up and no search. What moves leaves voxels that are thick or were hit once.
class SurfaceMap {
 public:
  /// A place's voxel, and its part of that.
  struct Address {
    std::uint64_t key = 0;
    Shape shape = Shape::kPlane;
    int level = 0;
    int cell = 0;
    Vec3 corner_m, within_m;
  };
  static Address address_of(Shape shape, int level, const Vec3& place_m);

  /// The tables are allocated when they are first needed. Each has `slots`, a power of two.
  explicit SurfaceMap(std::size_t slots) : slots_{slots} {}

  void clear();
  void insert(const Points& points, const Pose& world_from_vehicle, const Twist& twist);
  /// The patch in a voxel, if it has one that has stood. Several threads may ask at once.
  std::optional<Patch> find(const Address& address);
  /// The map is far larger than a core's cache, and one look-up after another would each wait for memory.
  void prefetch(std::span<const Address> addresses) const;

  /// How often points were inserted.
  std::uint32_t sweeps() const { return sweeps_; }

 private:
  static constexpr int kFullVoxel = 64;
  static constexpr std::uint32_t kSettledSweeps = 4;

  /// A patch is fitted when it is first asked for.
  enum class Fitting : std::uint8_t { kDue, kBeingStored, kDone };

  struct Voxel {
    std::uint64_t key = 0;
    std::uint64_t cells = 0;  ///< A bit for each of its 4 by 4 by 4 parts that has a point.
    std::uint32_t first_sweep = 0, last_sweep = 0;
    Fitting fitting = Fitting::kDue;
    Patch patch;
    Vec3 corner_m;
    Moments moments;  ///< From the corner.

    /// It then takes no more points: a patch is kept as it is, and anything else begins again.
    bool is_full() const { return moments.count >= kFullVoxel && last_sweep - first_sweep > kSettledSweeps; }
  };
  struct Slot {
    std::uint32_t tag = 0;  ///< 0 while it is empty.
    std::uint32_t voxel = 0;
  };
  /// The voxels of one size, which one thread fills.
  struct alignas(64) Level {
    std::vector<Slot> table;
    std::vector<Voxel> voxels;
  };

  std::size_t home_of(std::uint64_t key) const { return hash_of(key) >> 40U & (slots_ - 1); }
  Slot& slot_for(Level& level, std::uint64_t key) const;
  void insert_level(int level, const Points& points, const Pose& world_from_vehicle, const Twist& twist);
  void add(const Address& address);
  void forget_the_oldest();
  static Patch fit(const Address& address, const Voxel& voxel);

  std::array<Level, kLevels> levels_;
  std::size_t slots_;
  std::uint32_t sweeps_ = 0;
};

}  // namespace dogm::odometry
