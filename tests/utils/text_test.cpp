#include <limits>

#include <gtest/gtest.h>
#include <dogm_utils/text.hpp>

namespace dogm::utils {
namespace {

TEST(Printable, LeavesOrdinaryTextInAnyScript) {
  const std::string text = "/scan \"Straße\" 雷达 🚗\nnext";
  EXPECT_EQ(printable(text), text);
}

TEST(Printable, EscapesWhatSteersATerminal) {
  EXPECT_EQ(printable(std::string{"a\x1b[2J\r\0\x7f", 8}), R"(a\x1b[2J\x0d\x00\x7f)");
  EXPECT_EQ(printable("\xc2\x9b"), R"(\xc2\x9b)");                               // The one-character form of ESC [.
  EXPECT_EQ(printable(std::string{'\xe2', '\x80', '\xae'}), R"(\xe2\x80\xae)");  // Right-to-left override.
}

TEST(Printable, EscapesWhatIsNotUtf8) {
  EXPECT_EQ(printable("\xff!"), R"(\xff!)");
  EXPECT_EQ(printable("\xe9t\xe9"), R"(\xe9t\xe9)");
  EXPECT_EQ(printable("\xe0\x80\x9b"), R"(\xe0\x80\x9b)");  // An overlong ESC.
  EXPECT_EQ(printable("\xed\xa0\x80"), R"(\xed\xa0\x80)");  // A surrogate.
  EXPECT_EQ(printable("\xf0\x9f\x9a"), R"(\xf0\x9f\x9a)");  // Cut short.
}

TEST(StampText, IsExactToTheNanosecond) {
  EXPECT_EQ(stamp_text(1'700'000'000'000'000'001), "1700000000.000000001");
  EXPECT_EQ(stamp_text(0), "0.000000000");
  EXPECT_EQ(stamp_text(-500'000'000), "-0.500000000");
  EXPECT_EQ(stamp_text(std::numeric_limits<Stamp>::min()), "-9223372036.854775808");
}

}  // namespace
}  // namespace dogm::utils
