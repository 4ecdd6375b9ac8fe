#include <algorithm>

#include <dogm_navigation/painting.hpp>
#include <nav2_costmap_2d/cost_values.hpp>
#include <nav2_costmap_2d/layer.hpp>
#include <nav2_costmap_2d/layered_costmap.hpp>
#include <pluginlib/class_list_macros.hpp>

#include "feed.hpp"

namespace dogm_nav2 {

namespace nav = dogm::nav;

static_assert(nav::kHighestPassableCost == nav2_costmap_2d::MAX_NON_OBSTACLE);
static_assert(nav::kLethalCost == nav2_costmap_2d::LETHAL_OBSTACLE);
static_assert(nav::kUnknownCost == nav2_costmap_2d::NO_INFORMATION);

/// Paints the newest forecast, and remembers none before it. Without one it walls the robot in.
class ForecastLayer final : public nav2_costmap_2d::Layer {
 public:
  void onInitialize() override {
    const auto node = node_.lock();
    const auto read = [&](const char* name, auto usual) {
      declareParameter(name, rclcpp::ParameterValue{usual});
      return node->get_parameter(getFullName(name)).template get_value<decltype(usual)>();
    };
    const auto read_within = [&](double min, double max, const char* name, auto usual) {
      return within(min, max, getFullName(name), read(name, usual));
    };
    enabled_ = read("enabled", true);
    nav::Brush brush;
    brush.ahead_s = read_within(0, 10, "ahead_s", brush.ahead_s);
    brush.way_cost =
        static_cast<std::uint8_t>(read_within(0, nav::kHighestPassableCost, "way_cost", int{brush.way_cost}));

    // A costmap has a namespace of its own, below that of the robot.
    std::string topic = read("topic", std::string{kUsualTopic});
    const std::string own_namespace = node->get_namespace();
    if (topic.rfind('/', 0) != 0) topic.insert(0, own_namespace.substr(0, own_namespace.rfind('/') + 1));
    const auto paint = [this, brush](const nav::Outlook& outlook) {
      return nav::paint(outlook, {layered_costmap_->getInscribedRadius(), brush.ahead_s, brush.way_cost});
    };
    feed_.emplace(*node, topic, read_within(0.01, 60, "timeout_s", kUsualTimeoutS), paint, callback_group_);
  }

  void updateBounds(double robot_x, double robot_y, double /*robot_yaw*/, double* min_x, double* min_y, double* max_x,
                    double* max_y) override {
    const auto cover_painting = [&] {
      if (!shown_.product) return;
      const nav::Bounds bounds = nav::bounds_of(*shown_.product, shown_.outlook_from_costmap);
      *min_x = std::min(*min_x, bounds.min_x_m);
      *min_y = std::min(*min_y, bounds.min_y_m);
      *max_x = std::max(*max_x, bounds.max_x_m);
      *max_y = std::max(*max_y, bounds.max_y_m);
    };
    cover_painting();  // So that the last one is wiped.
    shown_ = {};
    if (const auto node = node_.lock()) node->get_parameter(getFullName("enabled"), enabled_);
    if (!enabled_) return;

    if (const auto latest = feed_->latest(*tf_, layered_costmap_->getGlobalFrameID())) {
      shown_ = *latest;
      robot_ = nav::Footing{robot_x, robot_y, layered_costmap_->getInscribedRadius()};
      blind_since_.reset();
    } else {
      shown_.product = wall_around(robot_x, robot_y);
      robot_.reset();
      if (!blind_since_) blind_since_ = clock_->now();
    }
    cover_painting();
  }

  void updateCosts(nav2_costmap_2d::Costmap2D& master, int min_i, int min_j, int max_i, int max_j) override {
    if (!shown_.product) return;
    const dogm::GridGeometry geometry{static_cast<int>(master.getSizeInCellsX()),
                                      static_cast<int>(master.getSizeInCellsY()), master.getResolution(),
                                      master.getOriginX(), master.getOriginY()};
    nav::raise_costs(*shown_.product, shown_.outlook_from_costmap,
                     {geometry, master.getCharMap(), min_i, min_j, max_i, max_j}, robot_);
    // While a costmap is not current, Humble's controller server only waits, and its last command stands. So the
    // controller first gets the time to meet the wall and to command a stop.
    constexpr double kBrakingS = 0.25;
    current_ = !blind_since_ || (current_ && std::abs((clock_->now() - *blind_since_).seconds()) < kBrakingS);
  }

  void reset() override { current_ = false; }
  bool isClearable() override { return false; }

 private:
  /// It also stops Nav2's recoveries, which read the costmap without asking whether it is current.
  std::shared_ptr<const nav::Painting> wall_around(double x_m, double y_m) const {
    constexpr double kThicknessM = 0.3;
    const double half_m = layered_costmap_->getCircumscribedRadius() + kThicknessM;
    return std::make_shared<nav::Painting>(
        nav::Painting{{1, 1, 2 * half_m, x_m - half_m, y_m - half_m}, {nav::kLethalCost}});
  }

  std::optional<Feed<nav::Painting>> feed_;
  Feed<nav::Painting>::Latest shown_;
  std::optional<nav::Footing> robot_;
  std::optional<rclcpp::Time> blind_since_;
};

}  // namespace dogm_nav2

PLUGINLIB_EXPORT_CLASS(dogm_nav2::ForecastLayer, nav2_costmap_2d::Layer)
