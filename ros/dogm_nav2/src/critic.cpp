#include <vector>

#include <dogm_navigation/hazards.hpp>
#include <nav2_mppi_controller/critic_function.hpp>
#include <pluginlib/class_list_macros.hpp>

#include "feed.hpp"

// MPPI looks for critics in its own namespace alone.
namespace mppi::critics {

/// Scores each step against where the movers will be at its time. What stands is left to the costmap's critic.
class ForecastCritic final : public CriticFunction {
 public:
  void initialize() override {
    auto get = parameters_handler_->getParamGetter(name_);
    const auto read_within = [&](double min, double max, const char* name, double usual) {
      double value = 0;
      get(value, name, usual, ParameterType::Static);
      return dogm_nav2::within(min, max, name_ + '.' + name, value);
    };
    get(weight_, "cost_weight", 30.0);
    dogm_nav2::within(0, 1e6, name_ + ".cost_weight", weight_);
    fade_s_ = read_within(0.1, 100, "fade_s", 10.0);
    const double margin_m = read_within(0, 10, "margin_m", dogm::nav::Clearance{}.margin_m);
    std::string topic;
    get(topic, "topic", std::string{dogm_nav2::kUsualTopic}, ParameterType::Static);

    const auto find_hazards = [this, margin_m](const dogm::nav::Outlook& outlook) {
      const double radius_m = costmap_ros_->getLayeredCostmap()->getCircumscribedRadius();
      return dogm::nav::Hazards::of_moving(outlook, {radius_m, margin_m});
    };
    feed_.emplace(*parent_.lock(), topic, read_within(0.01, 60, "timeout_s", dogm_nav2::kUsualTimeoutS), find_hazards);
  }

  void score(CriticData& data) override {
    if (!enabled_) return;
    const auto latest = feed_->latest(*costmap_ros_->getTfBuffer(), costmap_ros_->getGlobalFrameID());
    if (!latest) {
      data.fail_flag = true;  // The controller then commands a stop.
      return;
    }
    const auto& x = data.trajectories.x;
    const auto& y = data.trajectories.y;
    static_assert(std::decay_t<decltype(x)>::static_layout == xt::layout_type::row_major);
    // The first point of a trajectory is one step ahead.
    const std::vector<float> exposures_s = latest->product->exposure_s(
        {{x.data(), x.size()}, {y.data(), y.size()}, x.shape(1), latest->age_s + data.model_dt, data.model_dt}, fade_s_,
        latest->outlook_from_costmap);
    for (std::size_t i = 0; i < exposures_s.size(); ++i) data.costs(i) += weight_ * exposures_s[i];
  }

 private:
  float weight_ = 0;
  double fade_s_ = 0;
  std::optional<dogm_nav2::Feed<dogm::nav::Hazards>> feed_;
};

}  // namespace mppi::critics

PLUGINLIB_EXPORT_CLASS(mppi::critics::ForecastCritic, mppi::critics::CriticFunction)
