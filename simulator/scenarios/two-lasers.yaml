format_version: 1
description: A street seen by two lasers that take turns, at 10 Hz each. Add `--topic front` to see one alone.
duration_s: 14
ego: {speed_mps: 7, path: [{for_s: 5}, {for_s: 3, to_mps: 0}, {for_s: 2}, {for_s: 4, to_mps: 8}]}
sensors:
  - {type: laser, name: front, at: [1.5, 0, 0.5]}
  # Only the first is scored, so that runs with one and with both are held to the same returns.
  - {type: laser, name: rear, at: [-1.5, 0, 0.5], rpy_deg: [0, 0, 180], start_s: 0.05, scored: false}
objects:
  - {type: car, at: [16, 0], speed_mps: 8}
  - {type: car, at: [50, 3.6], heading_deg: 180, speed_mps: 10, count: 2, every_s: 8.5}
  - {type: car, at: [58, -54], heading_deg: 90, speed_mps: 9}
  - {type: cyclist, at: [10, -2.4], speed_mps: 4}
  - {type: walker, at: [34, 7], speed_mps: 1.4}
roadside:
  - {type: car, offset_m: -4.6, every_m: 6.5, chance: 0.5, jitter_m: 0.2}
  - {type: wall, offset_m: [-9, 9]}
