#include <gtest/gtest.h>
#include <rclcpp/utilities.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  rclcpp::init(0, nullptr, rclcpp::InitOptions{}, rclcpp::SignalHandlerOptions::None);
  const int status = RUN_ALL_TESTS();
  rclcpp::shutdown();
  return status;
}
