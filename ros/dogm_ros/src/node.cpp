#include "node.hpp"

#include <thread>

#include <dogm_utils/capacity.hpp>
#include <dogm_utils/pose_notes.hpp>
#include <dogm_utils/text.hpp>
#include <rclcpp_components/register_node_macro.hpp>
#include <std_srvs/srv/trigger.hpp>

#include "diagnostics.hpp"
#include "node_parameters.hpp"
#include "outputs.hpp"
#include "subscriptions.hpp"

namespace dogm::ros {
namespace {

utils::Log log_to(const rclcpp::Logger& logger) {
  return {[logger](const std::string& line) { RCLCPP_INFO(logger, "%s", utils::printable(line).c_str()); },
          [logger](const std::string& line) { RCLCPP_WARN(logger, "%s", utils::printable(line).c_str()); }};
}

}  // namespace

/// Callbacks only fill a queue. A thread of the node's own tracks and publishes, so it never holds up an executor.
class TrackerNode final : public rclcpp::Node {
 public:
  explicit TrackerNode(const rclcpp::NodeOptions& options) : Node{"dogm", options} {
    log_.info("back end: " + std::string{to_string(tracker_.backend())} + ", " + tracker_.backend_reason());
    using std_srvs::srv::Trigger;
    reset_service_ = create_service<Trigger>("~/reset", [this](const Trigger::Request::SharedPtr& /*request*/,
                                                               const Trigger::Response::SharedPtr& response) {
      input_.reset();
      response->success = true;
    });
    thread_ = std::thread{[this] { track_until_closed(); }};
  }

  ~TrackerNode() override {
    input_.close();
    thread_.join();
  }

 private:
  void track_until_closed() {
    while (std::optional<LiveUpdate> next = input_.next()) {
      try {
        track(*next);
      } catch (const std::exception& error) {
        // Publishing fails once ROS has shut down, which is no fault.
        if (get_node_base_interface()->get_context()->is_valid()) diagnostics_.note_failure(error.what());
      }
    }
  }

  void track(LiveUpdate& next) {
    if (std::optional<Config> config = parameters_.take_change()) {
      config->execution.max_points = tracker_.config().execution.max_points;  // It may have grown.
      tracker_.reconfigure(*config);
    }
    capacity_.make_room(next.update.measurements, tracker_);
    if (next.follows_reset) tracker_.reset();
    const utils::Stopwatch cycle;
    const UpdateReport report = tracker_.update(next.update.stamp, next.update.ego, next.update.measurements);
    const double cycle_ms = cycle.elapsed_ms();
    capacity_.note(next.update.stamp, report.overflow);
    diagnostics_.note_update(cycle_ms, report, capacity_.totals());
    if (report.restart == Restart::kTimeJump) log_.warning("time jumped back, so the tracker starts afresh");
    if (report.restart == Restart::kPoseJump) log_.warning("the pose jumped, so the tracker starts afresh");
    pose_notes_.note(next.update, tracker_, [this](int sensor_id) { return input_.sensor_name(sensor_id); });
    outputs_.publish(next, tracker_);
  }

  utils::Log log_ = log_to(get_logger());
  NodeParameters parameters_{*this};
  Tracker tracker_{parameters_.input().config};
  utils::CapacityWatch capacity_{log_};
  utils::PoseNotes pose_notes_{log_};
  LiveInput input_{parameters_.input(), parameters_.input().topics, parameters_.queue_size(), log_};
  Outputs outputs_{*this, parameters_.forecast_horizons_s(), parameters_.lookahead()};
  Diagnostics diagnostics_{*this, input_, tracker_};
  Subscriptions subscriptions_{*this, parameters_.input(), parameters_.topic_types(), parameters_.queue_size(), input_};
  rclcpp::ServiceBase::SharedPtr reset_service_;
  std::thread thread_;
};

rclcpp::Node::SharedPtr make_tracker_node(const rclcpp::NodeOptions& options) {
  return std::make_shared<TrackerNode>(options);
}

}  // namespace dogm::ros

RCLCPP_COMPONENTS_REGISTER_NODE(dogm::ros::TrackerNode)
