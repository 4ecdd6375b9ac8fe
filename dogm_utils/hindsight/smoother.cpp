#include "smoother.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace dogm::utils {
namespace {

/// A track's errors last about this long, so its estimates count as one measurement in this time.
constexpr double kErrorLifeS = 0.3;
/// The speed changes by about this share of `objects.acceleration_mps2` in a second.
constexpr double kUsualAcceleration = 0.3;
/// How far a box wanders in a second apart from its velocity, as when the poses drift.
constexpr double kWanderM = 0.1;
/// The least errors of a track's centre and velocity, and those of its heading and its underside.
constexpr double kCentreM = 0.03, kVelocityMps = 0.05, kHeadingRad = 0.05, kUndersideM = 0.1;
/// The change in a second of the rates of turn and of climb.
constexpr double kTurnRadps = 0.5, kClimbMps = 0.2;
/// The variance of what is not known yet.
constexpr double kVague = 1e4;
/// Times come from sums of floats.
constexpr double kRoundingS = 1e-3;

double square(double value) {
  return value * value;
}

/// One coordinate and its rate, which is a random walk.
struct Axis {
  double value = 0, rate = 0;
  double var_value = kVague, covariance = 0, var_rate = kVague;
  double wander = 0, agility = 0;  ///< What a second adds to the two variances.

  Axis predicted(double dt) const {
    Axis next = *this;
    next.value += dt * rate;
    next.var_value += dt * (2 * covariance + dt * var_rate + wander + dt * dt * agility / 3);
    next.covariance += dt * (var_rate + dt * agility / 2);
    next.var_rate += dt * agility;
    return next;
  }

  void measure_value(double measured, double variance) {
    correct(measured - value, var_value, covariance, var_value + variance);
  }
  void measure_rate(double measured, double variance) {
    correct(measured - rate, covariance, var_rate, var_rate + variance);
  }

  /// Takes in what the smoothed axis of `dt` later knows.
  void smooth(const Axis& later, double dt) {
    const Axis prior = predicted(dt);
    const double determinant = prior.var_value * prior.var_rate - square(prior.covariance);
    // A row of the gain, from that of the covariance between now and then.
    const auto gain = [&](double with_value, double with_rate) {
      return std::array{(with_value * prior.var_rate - with_rate * prior.covariance) / determinant,
                        (with_rate * prior.var_value - with_value * prior.covariance) / determinant};
    };
    const auto of_value = gain(var_value + dt * covariance, covariance);
    const auto of_rate = gain(covariance + dt * var_rate, var_rate);
    const auto gained = [&](const auto& left, const auto& right) {
      return left[0] * right[0] * (later.var_value - prior.var_value) +
             (left[0] * right[1] + left[1] * right[0]) * (later.covariance - prior.covariance) +
             left[1] * right[1] * (later.var_rate - prior.var_rate);
    };
    value += of_value[0] * (later.value - prior.value) + of_value[1] * (later.rate - prior.rate);
    rate += of_rate[0] * (later.value - prior.value) + of_rate[1] * (later.rate - prior.rate);
    var_value += gained(of_value, of_value);
    covariance += gained(of_value, of_rate);
    var_rate += gained(of_rate, of_rate);
  }

 private:
  void correct(double innovation, double with_value, double with_rate, double variance) {
    value += with_value / variance * innovation;
    rate += with_rate / variance * innovation;
    var_value -= with_value * with_value / variance;
    covariance -= with_value * with_rate / variance;
    var_rate -= with_rate * with_rate / variance;
  }
};

/// A thing at one update.
struct Course {
  Thing thing = 0;
  std::array<Axis, 4> axes;
  double seen_s = 0;         ///< When it was last seen.
  bool stands = false;       ///< Every pass that last saw it said so.
  bool is_reversed = false;  ///< It goes against the heading of its axis, which only tells the box's line.
};

Course first_course(Thing thing, const Life& life, double time_s, const Config& config) {
  const Object& first = life.first.object;
  const double early_s = life.first.time_s - time_s;
  const auto along = [&](double position_m, double velocity_mps) {
    return Axis{.value = position_m - early_s * velocity_mps,
                .rate = velocity_mps,
                .wander = square(kWanderM),
                .agility = square(kUsualAcceleration * config.objects.acceleration_mps2)};
  };
  return {thing,
          {along(first.x, first.vx), along(first.y, first.vy),
           Axis{.value = first.yaw, .var_value = 1, .var_rate = square(kTurnRadps), .agility = square(kTurnRadps)},
           Axis{.value = first.z - first.height / 2, .var_rate = square(kClimbMps), .agility = square(kClimbMps)}},
          time_s};
}

/// @param weight The number of estimates that count as one.
void measure(Course& course, const Object& view, const BoxSize& size, const Vec3& vehicle, double weight) {
  // A box of another size has the side that faces the sensor in the right place, unless that was hidden.
  double x = view.x, y = view.y, var_x = view.var_x + square(kCentreM), var_y = view.var_y + square(kCentreM);
  const auto resize = [&](double angle, double seen_m, double final_m) {
    const double cos = std::cos(angle), sin = std::sin(angle), lack_m = (final_m - seen_m) / 2;
    const double away = std::clamp(2 * (cos * (view.x - vehicle.x) + sin * (view.y - vehicle.y)) / final_m, -1.0, 1.0);
    x += away * lack_m * cos;
    y += away * lack_m * sin;
    var_x += square(lack_m * cos);
    var_y += square(lack_m * sin);
  };
  resize(view.yaw, view.length, size.length);
  resize(view.yaw + std::numbers::pi / 2, view.width, size.width);

  auto& [east, north, heading, underside] = course.axes;
  east.measure_value(x, weight * var_x);
  north.measure_value(y, weight * var_y);
  east.measure_rate(view.vx, weight * (view.var_vx + square(kVelocityMps)));
  north.measure_rate(view.vy, weight * (view.var_vy + square(kVelocityMps)));
  const double askew = (view.var_vx + view.var_vy) / (square(view.vx) + square(view.vy) + 1);
  heading.measure_value(heading.value + std::remainder(view.yaw - heading.value, std::numbers::pi),
                        weight * (square(kHeadingRad) + askew));
  underside.measure_value(view.z - view.height / 2, weight * (square(kUndersideM) + square(size.height - view.height)));
}

/// Runs the filter in time order, and writes each update's time and courses.
void filter(Tape& sightings, const std::vector<Life>& lives, const Config& config, Tape& filtered) {
  std::vector<Thing> waiting;
  for (Thing thing = 1; thing < lives.size(); ++thing) {
    if (lives[thing].whole == thing) waiting.push_back(thing);
  }
  std::ranges::sort(waiting, std::greater{}, [&](Thing thing) { return lives[thing].start_s; });

  std::vector<Course> courses;
  Viewpoint now;
  std::vector<Seen> all_seen;
  for (double before_s = 0; sightings.back(now, all_seen); before_s = now.time_s) {
    std::erase_if(courses, [&](const Course& course) { return lives[course.thing].end_s + kRoundingS < now.time_s; });
    for (Course& course : courses) {
      for (Axis& axis : course.axes) axis = axis.predicted(now.time_s - before_s);
    }
    for (; !waiting.empty() && lives[waiting.back()].start_s < now.time_s + kRoundingS; waiting.pop_back())
      courses.push_back(first_course(waiting.back(), lives[waiting.back()], now.time_s, config));
    std::ranges::sort(courses, {}, &Course::thing);

    for (const Seen& seen : all_seen) {
      const Thing whole = lives[seen.thing].whole;
      if (whole == 0) continue;
      Course& course = *std::ranges::lower_bound(courses, whole, {}, &Course::thing);
      const double since_s = now.time_s > lives[whole].first.time_s ? now.time_s - course.seen_s : kErrorLifeS;
      const std::vector<Object> views = seen.views();
      for (const Object& view : views)
        measure(course, view, lives[whole].size, now.vehicle,
                kErrorLifeS / std::clamp(since_s, kRoundingS, kErrorLifeS));
      course.seen_s = now.time_s;
      course.stands = std::ranges::none_of(views, &Object::moving);
    }
    for (Course& course : courses) {
      if (now.time_s < lives[course.thing].first.time_s || now.time_s > lives[course.thing].last.time_s)
        course.seen_s = now.time_s;
      const auto& [east, north, heading, underside] = course.axes;
      const double ahead_mps = east.rate * std::cos(heading.value) + north.rate * std::sin(heading.value);
      if (std::abs(ahead_mps) > config.motion.min_speed_mps) course.is_reversed = ahead_mps < 0;
    }
    filtered.push(now.time_s, courses);
  }
}

Object object_of(const Course& course, const Life& life, double time_s, const Config& config) {
  const auto& [east, north, heading, underside] = course.axes;
  Object object{.id = course.thing, .x = east.value, .y = north.value};
  object.yaw = std::remainder(heading.value + (course.is_reversed ? std::numbers::pi : 0), 2 * std::numbers::pi);
  object.length = life.size.length;
  object.width = life.size.width;
  object.vx = east.rate;
  object.vy = north.rate;
  object.var_vx = east.var_rate;
  object.var_vy = north.var_rate;
  object.age_s = std::max(time_s - life.start_s, 0.0);
  object.unseen_s = time_s - course.seen_s;
  object.confidence = life.confidence;
  object.z = underside.value + life.size.height / 2;
  object.height = life.size.height;
  object.var_x = east.var_value;
  object.var_y = north.var_value;
  object.yaw_rate = heading.rate;
  // The tracker takes longer to believe that something sets off or stops than the smoothed speed does.
  object.moving = std::hypot(east.rate, north.rate) > config.motion.min_speed_mps * (course.stands ? 2 : 0.5);
  object.kind = life.size.kind;
  return object;
}

}  // namespace

void smooth(Tape& sightings, const std::vector<Life>& lives, const Config& config, const std::string& scratch_folder,
            Tape& objects) {
  Tape filtered{scratch_folder};
  filter(sightings, lives, config, filtered);

  std::vector<Course> courses, later;
  std::vector<Object> later_objects;
  for (double time_s = 0, later_s = 0; filtered.back(time_s, courses); later_s = time_s, later.swap(courses)) {
    const double dt = later_s - time_s;
    std::vector<Object> smoothed;
    for (Course& course : courses) {
      const auto next = std::ranges::lower_bound(later, course.thing, {}, &Course::thing);
      const bool goes_on = next != later.end() && next->thing == course.thing;
      for (std::size_t i = 0; goes_on && i < course.axes.size(); ++i) course.axes[i].smooth(next->axes[i], dt);
      Object& object = smoothed.emplace_back(object_of(course, lives[course.thing], time_s, config));
      if (!goes_on) continue;
      const Object& then = later_objects[next - later.begin()];
      // What waits faces the way that it will go.
      if (!object.moving && course.is_reversed != next->is_reversed) {
        course.is_reversed = next->is_reversed;
        object = object_of(course, lives[course.thing], time_s, config);
      }
      object.ax = dt > kRoundingS ? (then.vx - object.vx) / dt : then.ax;
      object.ay = dt > kRoundingS ? (then.vy - object.vy) / dt : then.ay;
    }
    objects.push(smoothed);
    later_objects = std::move(smoothed);
  }
}

}  // namespace dogm::utils
