format_version: 1
description: A drive through a town where nothing moves, past walls, parked cars, fences and poles.
duration_s: 20
ego:
  heading_deg: 25
  speed_mps: 12
  path: [{for_m: 50}, {for_m: 25, to_mps: 6}, {turn_deg: -90, radius_m: 18}, {for_m: 12, to_mps: 0}, {for_s: 1},
         {for_s: 4, to_mps: 10}]
  position_noise_m: 0.015
  heading_noise_deg: 0.05
sensors:
  - {type: laser, range_m: 70, sweep_s: 0.05}
roadside:
  - {type: car, offset_m: -3.6, every_m: 6, chance: 0.6, jitter_m: 0.25}
  - {type: wall, offset_m: -7.5, every_m: 4, chance: 0.92}
  - {type: pole, offset_m: 6, every_m: 1.5, width_m: 0.1}
  - {type: box, offset_m: 16, every_m: 20, length_m: 14, width_m: 9, height_m: 8, jitter_m: 1.5, size_jitter: 0.2}
