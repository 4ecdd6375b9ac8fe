format_version: 1
description: Ten minutes and 7 km of bends, corners, stops and fast stretches, in a world where nothing moves.
duration_s: 600
ego:
  speed_mps: 12
  loop: true
  path:
    - {for_m: 150}
    - {for_m: 30, to_mps: 6}
    - {turn_deg: 90, radius_m: 15}
    - {for_m: 30, to_mps: 0}
    - {for_s: 4}
    - {for_s: 6, to_mps: 14}
    - {turn_deg: -55, radius_m: 120}
    - {for_m: 200, to_mps: 28}
    - {turn_deg: 15, radius_m: 700}
    - {for_m: 120, to_mps: 7}
    - {turn_deg: -80, radius_m: 20}
    - {turn_deg: 47, radius_m: 60, to_mps: 12}
  position_noise_m: 0.015
  heading_noise_deg: 0.05
sensors:
  - {type: laser, range_m: 70, sweep_s: 0.05}
roadside:
  - {type: car, offset_m: -3.6, every_m: 6, chance: 0.35, jitter_m: 0.25}
  - {type: wall, offset_m: 5.5, every_m: 8, height_m: 0.8, chance: 0.8}
  - {type: pole, offset_m: [-6, 8], every_m: 9, jitter_m: 0.8, width_m: 0.4, size_jitter: 0.7}
  - {type: box, offset_m: [-15, 18], every_m: 22, length_m: 15, width_m: 9, height_m: 8, jitter_m: 2,
     size_jitter: 0.3, chance: 0.8}
