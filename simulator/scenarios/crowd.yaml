format_version: 1
description: A robot crosses a busy hall with a cheap scanner at ankle height, which sees each walker as two legs.
duration_s: 24
tracker:
  preset: indoor
  grid: {resolution_m: 0.1, size_x_m: 32, size_y_m: 32}
scored_range_m: 8
ego:
  at: [-6, -1]
  speed_mps: 0.5
  path: [{for_s: 8}, {turn_deg: 40, radius_m: 2}, {for_s: 4}, {for_s: 1, to_mps: 0}, {for_s: 2, turn_deg: -60},
         {for_s: 1, to_mps: 0.5}]
  position_noise_m: 0.005
  heading_noise_deg: 0.1
sensors:
  - {type: laser, at: [0, 0, 0.15], beams: 360, rate_hz: 5, sweep_s: 0.2, range_m: 12, range_noise_m: 0.015,
     dropout: 0.03}
objects:
  # Up and down the hall, passing each other.
  - {type: walker, at: [-8, 2.2], speed_mps: 1.3, path: [{for_m: 14}, {turn_deg: 180, radius_m: 0.8}], loop: true}
  - {type: walker, at: [4, 3], heading_deg: 180, speed_mps: 1.2,
     path: [{for_m: 10}, {turn_deg: -180, radius_m: 0.8}], loop: true}
  - {type: walker, at: [2, -2.2], heading_deg: 180, speed_mps: 1.4,
     path: [{for_m: 9}, {turn_deg: 180, radius_m: 0.7}], loop: true}
  # Close along the south wall.
  - {type: walker, at: [-9, -5.4], speed_mps: 1.1, path: [{for_m: 16}, {turn_deg: 180, radius_m: 0.5}], loop: true}
  # Across the robot's way, with a stop.
  - {type: walker, at: [-3, -4.4], heading_deg: 90, speed_mps: 1.2,
     path: [{for_m: 4.9}, {for_s: 1, to_mps: 0}, {for_s: 3, turn_deg: 90}, {for_s: 1, to_mps: 1.2}, {for_m: 3},
            {turn_deg: 180, radius_m: 1}]}
  # Round a pillar.
  - {type: walker, at: [5.5, -1.7], speed_mps: 1, path: [{turn_deg: 1440, radius_m: 1.7}]}
  # In through the door, one behind the other.
  - {type: walker, at: [2, 16], heading_deg: -90, speed_mps: 1.3, count: 2, every_s: 1.6,
     path: [{for_m: 13.6}, {turn_deg: -90, radius_m: 1}, {for_m: 10}, {turn_deg: -90, radius_m: 1.2},
            {for_m: 1}, {turn_deg: -90, radius_m: 1}]}
  - {type: pole, width_m: 0.5, at: [5.5, 0]}
  - {type: pole, width_m: 0.5, at: [-9.5, 0]}
  - {type: box, length_m: 2, width_m: 0.5, height_m: 0.5, at: [-7, 5.6], count: 2, every_m: [4, 0]}
  - {type: box, length_m: 0.8, width_m: 2.5, height_m: 1.1, at: [9.2, 3.5]}
walls:
  - {points: [[1, 20], [1, 6], [-11, 6], [-11, -6], [10, -6], [10, 6], [3, 6], [3, 20]]}
