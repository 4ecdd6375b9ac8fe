#include <gmock/gmock.h>

#include "world.hpp"

namespace dogm::test {

TEST(Parameters, EveryPresetIsValidAndEveryValueReadsBack) {
  for (const char* name : {"road", "indoor", "paper"}) {
    const Config preset = Config::preset(name);
    preset.validate();
    Config copy;
    for (const Parameter& parameter : parameters())
      set_parameter(copy, parameter.name, get_parameter(preset, parameter.name));
    EXPECT_EQ(copy.grid.resolution_m, preset.grid.resolution_m);
    EXPECT_EQ(copy.motion.use_evidence, preset.motion.use_evidence);
    EXPECT_EQ(copy.filter.particles, preset.filter.particles);
  }
  EXPECT_THROW(Config::preset("moon"), ConfigError);
}

TEST(Parameters, AnErrorNamesTheKeyAndWhatIsAllowed) {
  Config config;
  const auto refuses = [&](const char* name, const ParameterValue& value, const char* message) {
    EXPECT_THAT([&] { set_parameter(config, name, value); },
                testing::ThrowsMessage<ConfigError>(testing::HasSubstr(message)));
  };
  refuses("filter.partciles", 1.0, "the nearest is 'filter.particles'");
  EXPECT_THAT([] { find_parameter("colour_scheme"); },
              testing::ThrowsMessage<ConfigError>(testing::StrEq("there is no parameter 'colour_scheme'")));
  refuses("filter.particles", 1.5, "filter.particles must be a whole number from 1 to");
  refuses("grid.resolution_m", NAN, "a number from 0.01 to 10");
  refuses("execution.backend", std::string{"gpu"}, "one of auto, cuda, cpu, reference");
  refuses("objects.enabled", std::int64_t{1}, "true or false");
  set_parameter(config, "grid.size_x_m", std::int64_t{5000});
  EXPECT_THAT([&] { Tracker{config}; }, testing::ThrowsMessage<ConfigError>(testing::HasSubstr("25000 cells a side")));
}

}  // namespace dogm::test
