format_version: 1
description: A village street over hills, seen by a spinning 32-beam lidar that looks over the parked cars.
duration_s: 14
ground: {slope: [0.03, -0.01], hill_height_m: 1.5, hill_spacing_m: 140}
ego:
  speed_mps: 8
  path: [{for_m: 40}, {turn_deg: 60, radius_m: 120}]
  position_noise_m: 0.01
  heading_noise_deg: 0.03
sensors:
  - {type: lidar, beams: 32, columns: 1024, elevation_deg: [-18, 6], sweep_s: 0.05}
objects:
  - {type: car, at: [18, 0], speed_mps: 9, path: [{for_m: 22}, {turn_deg: 60, radius_m: 120}]}
  - {type: lorry, length_m: 10, at: [-22, 0], speed_mps: 8, path: [{for_m: 62}, {turn_deg: 60, radius_m: 120}]}
  - {type: car, at: [79.8, 10.6], heading_deg: 200, speed_mps: 10, path: [{turn_deg: -20, radius_m: 116.4}]}
  - {type: car, at: [129.2, 45.2], heading_deg: 230, speed_mps: 9, path: [{turn_deg: -50, radius_m: 116.4}]}
  - {type: cyclist, at: [22, -2.4], speed_mps: 4.5, path: [{for_m: 18}, {turn_deg: 60, radius_m: 122.4}]}
  - {type: walker, at: [20, -7.5], speed_mps: 1.4}
  - {type: walker, at: [52, 10], heading_deg: 183, speed_mps: 1.3}
  - {type: car, at: [70, -52], heading_deg: 105, speed_mps: 6, path: [{for_s: 6}, {for_m: 12, to_mps: 0}]}
roadside:
  - {type: car, offset_m: -4.6, every_m: 6.5, chance: 0.45, jitter_m: 0.2}
  - {type: pole, offset_m: 7, every_m: 12, width_m: 0.5}
  - {type: wall, offset_m: [-10, 12], height_m: 0.9, chance: 0.75}
  - {type: box, offset_m: [-21, 23], every_m: 24, length_m: 12, width_m: 9, height_m: 6, jitter_m: 2,
     size_jitter: 0.2}
