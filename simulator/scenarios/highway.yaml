format_version: 1
description: A curving highway with guard rails, and a lorry alongside at the ego's speed.
duration_s: 16
ego:
  heading_deg: 12
  speed_mps: 25
  path: [{for_m: 150}, {turn_deg: 30, radius_m: 800}]
  position_noise_m: 0.01
  heading_noise_deg: 0.03
sensors:
  - {type: laser, beams: 1800, range_m: 80, sweep_s: 0.025}
objects:
  - {type: lorry, length_m: 16, at: [4.66, -2.69], heading_deg: 12, speed_mps: 25,
     path: [{for_m: 146}, {turn_deg: 30, radius_m: 803.6}]}
  # Followed from behind; it brakes and picks up again.
  - {type: car, at: [31.3, 6.65], heading_deg: 12, speed_mps: 25,
     path: [{for_m: 118}, {turn_deg: 3.4, radius_m: 800, to_mps: 20}, {turn_deg: 6, radius_m: 800, to_mps: 28},
            {turn_deg: 20, radius_m: 800}]}
  # Overtaking.
  - {type: car, at: [-20.31, -0.64], heading_deg: 12, speed_mps: 31, count: 3, every_s: 1.1,
     path: [{for_m: 170}, {turn_deg: 30, radius_m: 796.4}]}
  # Closing in from behind, in the lorry's lane.
  - {type: car, at: [-36.42, -11.42], heading_deg: 12, speed_mps: 28,
     path: [{for_m: 110}, {for_m: 78, to_mps: 25}, {turn_deg: 30, radius_m: 803.6}]}
roadside:
  - {type: wall, offset_m: [-8, 6.2], height_m: 0.8}
  - {type: pole, offset_m: [-7.7, 5.9], every_m: 50, width_m: 0.15}
