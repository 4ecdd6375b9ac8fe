#include <gmock/gmock.h>
#include <dogm/dogm.hpp>
#include <dogm_utils/config_file.hpp>

namespace dogm::utils {
namespace {

using testing::ElementsAre;

Settings assigned(std::initializer_list<const char*> assignments) {
  Settings settings;
  for (const char* assignment : assignments) assign(assignment, settings);
  return settings;
}

TEST(Settings, APresetLiesUnderTheChoicesWheneverItIsNamed) {
  const Config config = assigned({"filter.particles=2e3", "preset=indoor"}).config();
  EXPECT_EQ(config.filter.particles, 2000);
  EXPECT_EQ(config.grid.resolution_m, Config::indoor().grid.resolution_m);
}

TEST(Settings, ASensorsModelIsTheCommonOneWithItsOwnChanges) {
  const RecordingOptions options =
      assigned({"sensors./front.scan.zero_is_no_return=yes", "scan.free_mass=0.5", "sensors.front.time_offset_s=-0.1"})
          .recording();
  ASSERT_EQ(options.sensors.size(), 1U);
  const SensorOptions& front = options.sensors.at("front");
  EXPECT_TRUE(front.scan.value().zero_is_no_return);
  EXPECT_EQ(front.scan.value().free_mass, 0.5);
  EXPECT_EQ(front.time_offset_s, -0.1);
  EXPECT_FALSE(front.cloud || front.radar || front.sweep_time_s || options.config.scan.zero_is_no_return);
}

TEST(Settings, EachOptionReachesItsField) {
  const RecordingOptions options =
      assigned({"input.topics=[a, b]", "input.pose_topic=p", "input.world_frame=w", "input.vehicle_frame=v",
                "input.poses=f", "input.transforms=a b 1 2 3 0 0 0", "input.rate_hz=20", "input.reorder_s=0.1",
                "input.pose_wait_s=0.2", "input.max_pose_gap_s=0.3", "sensors.r.kind=radar",
                "sensors.r.doppler_field=d", "sensors.r.origin_frame=o", "sensors.r.sweep_time_s=0",
                "sensors.r.filters=[rcs -5 inf]"})
          .recording();
  EXPECT_THAT(options.topics, ElementsAre("a", "b"));
  EXPECT_EQ(options.pose_topic + options.world_frame + options.vehicle_frame + options.poses_path, "pwvf");
  EXPECT_EQ(options.transforms.at(0).parent_from_child.translation.z, 3);
  EXPECT_THAT((std::array{*options.rate_hz, options.reorder_s, options.pose_wait_s, options.max_pose_gap_s}),
              ElementsAre(20, 0.1, 0.2, 0.3));
  const SensorOptions& radar = options.sensors.at("r");
  EXPECT_EQ(radar.kind, SensorKind::kRadar);
  EXPECT_EQ(radar.doppler_field + radar.origin_frame + radar.filters.at(0).field, "dorcs");
  EXPECT_EQ(radar.sweep_time_s, 0.0);
  EXPECT_EQ(radar.filters.at(0).min, -5);
  EXPECT_EQ(radar.filters.at(0).max, std::numeric_limits<double>::infinity());
}

TEST(Settings, ARefusedValueChangesNothing) {
  Settings settings = assigned({"filter.particles=10"});
  for (const SettingValue& bad : {SettingValue{0.5}, {true}, {std::string{"nan"}}, {std::int64_t{-1}}, {1e300}}) {
    EXPECT_THROW(settings.set("filter.particles", bad), ConfigError);
  }
  EXPECT_EQ(settings.config().filter.particles, 10);
}

TEST(Settings, ASensorsValuesMustAgreeWithEachOther) {
  const Settings settings = assigned({"sensors.top.cloud.min_height_m=9"});
  EXPECT_THAT([&] { settings.recording(); }, testing::ThrowsMessage<ConfigError>(testing::HasSubstr("sensors.top")));
}

TEST(Settings, ATopicMayHoldDotsOrBeCalledScan) {
  EXPECT_THAT(split_key("sensors.a.b.scan.free_mass"), ElementsAre("sensors", "a.b", "scan", "free_mass"));
  EXPECT_THAT(split_key("sensors.scan.kind"), ElementsAre("sensors", "scan", "kind"));
  EXPECT_THAT(split_key("sensors.scan.scan.free_mass"), ElementsAre("sensors", "scan", "scan", "free_mass"));
}

}  // namespace
}  // namespace dogm::utils
