#pragma once

#include <optional>
#include <vector>

#include "world.hpp"

namespace dogm::sim {

/// Notes each time that the vehicle begins to touch a body. The world must outlive it.
class ContactLog {
 public:
  ContactLog(const Scenario& scenario, const World& world);

  /// Nothing is watched before the first call, and later ones have no effect.
  void begin(Stamp stamp);
  void watch_until(Stamp stamp);
  const std::vector<Contact>& all() const { return contacts_; }

 private:
  void look(Stamp stamp);

  const World& world_;
  Body vehicle_;
  std::optional<Stamp> next_look_;
  std::vector<std::uint32_t> touched_;  ///< At the last look. All scenery counts as one, as a wall is in pieces.
  std::vector<Contact> contacts_;
};

}  // namespace dogm::sim
