#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "dogm_utils/evaluation.hpp"

namespace dogm::utils {
namespace {

std::string value_text(const Figure& figure, int decimals) {
  return figure.value ? fmt::format("{:.{}f}", *figure.value, figure.is_count ? 0 : decimals) : "-";
}

void end_line(std::string& text) {
  text.erase(text.find_last_not_of(' ') + 1);
  text += '\n';
}

// The three groups of overall figures, side by side.
std::string overall_table(const Evaluation& evaluation) {
  const std::pair<const char*, const Figures*> groups[] = {
      {"Cells", &evaluation.cells}, {"Objects", &evaluation.objects}, {"Forecast", &evaluation.forecast}};
  const std::size_t rows = std::max({evaluation.cells.size(), evaluation.objects.size(), evaluation.forecast.size()});
  std::string text;
  for (std::size_t row = 0; row <= rows; ++row) {
    for (const auto& [title, figures] : groups) {
      if (figures->empty()) continue;
      std::string entry = row == 0 ? title : "";
      if (row > 0 && row <= figures->size()) {
        const Figure& figure = (*figures)[row - 1];
        entry = fmt::format("  {:<17}{:>8} {}", figure.name, value_text(figure, 4), figure.unit);
      }
      text += fmt::format("{:<34}", entry);
    }
    end_line(text);
  }
  return text;
}

// A heading is a figure's name on two lines, broken at its underscore, and its unit.
std::string per_object_table(const std::vector<ObjectFigures>& objects) {
  std::string first = fmt::format("{:<12}", "");
  std::string second = fmt::format("{:<12}", "Object");
  std::string units = first;
  const auto width_of = [](const Figure& figure) {
    return std::max<std::size_t>(figure.name.find('_') == std::string::npos ? figure.name.size() + 1 : 0, 9);
  };
  for (const Figure& figure : objects.front().figures) {
    const std::size_t cut = figure.name.find('_');
    const bool broken = cut != std::string::npos;
    first += fmt::format("{:>{}}", broken ? figure.name.substr(0, cut) : "", width_of(figure));
    second += fmt::format("{:>{}}", figure.name.substr(broken ? cut + 1 : 0), width_of(figure));
    units += fmt::format("{:>{}}", figure.unit, width_of(figure));
  }
  std::string text;
  for (const std::string* line : {&first, &second, &units}) end_line(text += *line);
  for (const ObjectFigures& object : objects) {
    text += fmt::format("{:>3} {:<8}", object.id, object.type);
    for (const Figure& figure : object.figures) text += fmt::format("{:>{}}", value_text(figure, 2), width_of(figure));
    end_line(text);
  }
  return text;
}

}  // namespace

std::string to_table(const Evaluation& evaluation) {
  std::string text = fmt::format("Against the truth, over {} updates\n\n", evaluation.updates);
  if (!evaluation.per_object.empty()) text += per_object_table(evaluation.per_object) + '\n';
  return text + overall_table(evaluation);
}

}  // namespace dogm::utils
