#include "cpu/line.hpp"

#include <numeric>
#include <random>

#include "instruction_sets.hpp"

namespace dogm::cpu::test {
namespace {

constexpr int kLineParticles = 2 * kChunk + 300;
constexpr int kLineCells = 1000;

/// Holds the sources of a comb's teeth against a plain search, on a line whose masses `mass_of` gives.
void expect_sources_like_a_search(int teeth, const std::function<float()>& mass_of) {
  std::vector<float> newborn(kLineCells + Line::kTile);
  model::Comb comb;
  model::State state{.capacity = {.cells = kLineCells, .particles = kLineParticles}};
  state.newborn_mass = newborn.data();
  state.comb = &comb;
  Line line{state.capacity};
  std::generate_n(line.masses.begin(), kLineParticles, mass_of);
  std::generate_n(newborn.begin(), kLineCells, mass_of);

  std::vector<model::u64> ends;
  model::u64 total = 0;
  for (int tile = 0; tile < line.tiles(); ++tile) {
    const Line::Entries entries = line.entries_of(state, tile);
    for (int i = 0; i < entries.count; ++i) ends.push_back(total += model::to_weight(entries.masses[i]));
    line.tile_ends[tile] = total;
  }
  const model::u64 spacing = total / teeth;
  ASSERT_GT(spacing, 0U);
  for (const model::u64 offset : {model::u64{0}, spacing / 2, spacing - 1}) {
    comb = {offset, spacing};
    for (int first = 0; first < teeth; first += kChunk) {
      const int count = std::min(kChunk, teeth - first);
      std::vector<int> sources(kChunk + 1);
      line.find_sources(best_kernels(), state, first, count, sources.data());
      for (int i = 0; i < count; ++i) {
        const auto wanted = std::upper_bound(ends.begin(), ends.end(), comb.tooth(first + i)) - ends.begin();
        ASSERT_EQ(sources[i], wanted) << "tooth " << first + i << " of " << teeth << ", from " << offset;
      }
      ASSERT_EQ(sources[kChunk - 1], sources[count - 1]);
    }
  }
}

}  // namespace

TEST(Line, TeethPickWhatASearchWouldAmongSkewedMasses) {
  on_each_instruction_set([] {
    std::mt19937 random{1};
    expect_sources_like_a_search(kLineParticles, [&] {
      return std::ldexp(static_cast<float>(random() % 1000) / 1000, -static_cast<int>(random() % 30));
    });
    expect_sources_like_a_search(kLineParticles, [&] { return random() % 2000 == 0 ? 1.0F : 0.0F; });
  });
}

TEST(Line, AToothOnTheEndOfAnEntryPicksTheNext) {
  on_each_instruction_set([] {
    // As many teeth as equal entries, with weights whose reciprocals are not exact.
    for (const float weight : {1.0F, 3.0F, 49.0F, 4294967040.0F}) {
      expect_sources_like_a_search(kLineParticles + kLineCells, [weight] { return weight / model::kUnitWeight; });
    }
  });
}

TEST(Line, TeethMayBeManyTilesApart) {
  on_each_instruction_set([] {
    for (const int teeth : {1, 2, 7}) expect_sources_like_a_search(teeth, [] { return 1.0F; });
  });
}

}  // namespace dogm::cpu::test
