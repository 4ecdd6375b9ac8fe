#include "dogm_utils/boxes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace dogm::utils {
namespace {

// The buckets tile the world, and repeat.
constexpr double kBucketM = 2;
constexpr std::int64_t kBucketsAcross = 64;

std::int64_t bucket_along(double position_m) {
  return static_cast<std::int64_t>(std::floor(position_m / kBucketM));
}

std::size_t bucket_at(std::int64_t column, std::int64_t row) {
  return (row & (kBucketsAcross - 1)) * kBucketsAcross + (column & (kBucketsAcross - 1));
}

}  // namespace

double distance_outside_m(const Object& object, double x_m, double y_m) {
  const double x = x_m - object.x, y = y_m - object.y;
  const double cos = std::cos(object.yaw), sin = std::sin(object.yaw);
  return std::max(std::abs(cos * x + sin * y) - object.length / 2, std::abs(cos * y - sin * x) - object.width / 2);
}

BoxIndex::BoxIndex(Span<Object> objects, double margin_m)
    : buckets_(kBucketsAcross * kBucketsAcross), margin_m_{margin_m} {
  for (const Object& object : objects) {
    const double reach_m =
        std::min(std::hypot(object.length / 2 + margin_m, object.width / 2 + margin_m), kBucketsAcross * kBucketM / 2);
    for (auto row = bucket_along(object.y - reach_m); row <= bucket_along(object.y + reach_m); ++row) {
      for (auto column = bucket_along(object.x - reach_m); column <= bucket_along(object.x + reach_m); ++column)
        buckets_[bucket_at(column, row)].push_back(&object);
    }
  }
}

const Object* BoxIndex::find(double x_m, double y_m) const {
  const Object* found = nullptr;
  double least_m = margin_m_;
  for (const Object* object : buckets_[bucket_at(bucket_along(x_m), bucket_along(y_m))]) {
    const double outside_m = distance_outside_m(*object, x_m, y_m);
    if (outside_m >= least_m) continue;
    least_m = outside_m;
    found = object;
  }
  return found;
}

}  // namespace dogm::utils
