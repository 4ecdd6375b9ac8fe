// Scans in; objects and cells out.
#include <cstdio>

#include <dogm/dogm.hpp>

#include "world.hpp"

int main() {
  dogm::Tracker tracker{dogm::Config::indoor()};

  for (int step = 0; step <= 20; ++step) {
    const std::vector<float> ranges_m = world::ranges(0.1 * step);
    dogm::LaserScan scan;
    scan.ranges_m = ranges_m;  // A view: nothing is copied.
    scan.angle_increment_rad = world::kBeamStepRad;
    const dogm::Stamp stamp_ns = step * dogm::Stamp{100'000'000};
    const dogm::Pose world_from_vehicle = dogm::Pose::planar(0, 0, 0);
    tracker.update(stamp_ns, world_from_vehicle, scan);
  }

  for (const dogm::Object& object : tracker.objects()) {
    std::printf("object %u at (%.1f, %.1f) m moves at (%.1f, %.1f) m/s\n", object.id, object.x, object.y, object.vx,
                object.vy);
  }
  const dogm::Cell floor = tracker.grid().at(-2.0, 0.0);
  std::printf("the floor behind is free with mass %.2f\n", floor.free);
  return tracker.objects().size() == 1 && floor.free > 0.5F ? 0 : 1;
}
