#include "settings_saver.hpp"

#include <unistd.h>

#include <fmt/core.h>

#include <dogm_playback/terminal.hpp>
#include <dogm_utils/config_file.hpp>
#include <dogm_utils/output.hpp>

#include "recorder.hpp"
#include "theme.hpp"

namespace dogm::demo {

void SettingsSaver::save(const Player& player) {
  const std::string path = path_.data();
  has_failed_ = true;
  if (path.empty()) {
    outcome_ = "Give the file a name.";
  } else if (path != saved_path_ && path != existing_path_ && access(path.c_str(), F_OK) == 0) {
    existing_path_ = path;
    outcome_ = "That file exists. Replace it, or give another name.";
  } else {
    try {
      PendingFile file{path, true};
      utils::write_file(file.partial_path(), utils::config_yaml(player.settings()));
      file.commit();
      saved_path_ = path;
      existing_path_.clear();
      has_failed_ = false;
      outcome_ = "Saved. Use it with --config.";
      playback::note(fmt::format("the settings are in {}; --config takes them", path));
    } catch (const Error& error) {
      outcome_ = error.what();
    }
  }
}

void SettingsSaver::draw(const Player& player) {
  const float button_width = em(5.2F);
  ImGui::SetNextItemWidth(-button_width - ImGui::GetStyle().ItemSpacing.x);
  const bool entered = ImGui::InputText("##path", path_.data(), path_.size(), ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::SameLine();
  const bool asks = !existing_path_.empty() && existing_path_ == path_.data();
  if (ImGui::Button(asks ? "Replace###save" : "Save###save", {button_width, 0}) || (entered && !asks)) save(player);
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("Writes all settings, as they are now, to a config file");
  if (outcome_.empty()) return;
  ImGui::PushStyleColor(ImGuiCol_Text, packed(has_failed_ ? kErrorColor : kDimColor));
  ImGui::TextWrapped("%s", outcome_.c_str());
  ImGui::PopStyleColor();
}

}  // namespace dogm::demo
