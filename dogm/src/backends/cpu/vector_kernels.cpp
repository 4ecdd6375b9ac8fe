// Highway compiles this file once for each instruction set, and with it the headers of vector/. These are second copies
// of the model's hottest formulas. They round in the same order, so a test can ask for the same bits.

// The kernels keep vectors in structs, which the sizeless ones of SVE and RVV do not allow; those chips use NEON or the
// plain loops. Without SSE4 there is little to gain.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#include <algorithm>
#include <array>
#include <limits>

#include "backends/cpu/cumulative_weights.hpp"
#include "backends/cpu/kernels.hpp"
#include "backends/cpu/sum_cache.hpp"
#include "filter/cell.hpp"
#include "filter/particle.hpp"
#include "state.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/vector_kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>  // Before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

namespace dogm::cpu::HWY_NAMESPACE {
const Kernels* kernels() {
  return &plain_kernels();
}
}  // namespace dogm::cpu::HWY_NAMESPACE

#else

// Each builds on those before it.
// clang-format off
#include "backends/cpu/vector/lanes.hpp"
#include "backends/cpu/vector/random.hpp"
#include "backends/cpu/vector/weights.hpp"
#include "backends/cpu/vector/particle.hpp"
#include "backends/cpu/vector/chunk.hpp"
#include "backends/cpu/vector/rows.hpp"
#include "backends/cpu/vector/measure.hpp"
#include "backends/cpu/vector/points.hpp"
#include "backends/cpu/vector/marks.hpp"
#include "backends/cpu/vector/cells.hpp"
// clang-format on

namespace dogm::cpu::HWY_NAMESPACE {
const Kernels* kernels() {
  static const Kernels kOwn{hwy::TargetName(HWY_TARGET),
                            read_points,
                            file_points,
                            cast_points,
                            measure_row,
                            weigh_tile,
                            count_draws,
                            carry_on,
                            move_chunk,
                            update_row};
  return &kOwn;
}
}  // namespace dogm::cpu::HWY_NAMESPACE

#endif

HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dogm::cpu {

HWY_EXPORT(kernels);

const Kernels& best_kernels() {
  return *HWY_DYNAMIC_DISPATCH(kernels)();
}

}  // namespace dogm::cpu
#endif
