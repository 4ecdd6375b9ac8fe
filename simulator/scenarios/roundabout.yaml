format_version: 1
description: A roundabout, where everything turns all the time. The ego takes the third exit.
duration_s: 22
ego:
  at: [-50, -2]
  speed_mps: 8
  path: [{for_m: 26.9, to_mps: 6}, {turn_deg: -62.5, radius_m: 10}, {turn_deg: 215.0, radius_m: 16},
         {turn_deg: -62.5, radius_m: 10}, {for_s: 3, to_mps: 9}]
  position_noise_m: 0.01
  heading_noise_deg: 0.03
sensors:
  - {type: laser, beams: 1800, range_m: 70, sweep_s: 0.025}
objects:
  - {type: car, at: [-16, 0], heading_deg: -90, speed_mps: 6.5,
     path: [{turn_deg: 152.5, radius_m: 16}, {turn_deg: -62.5, radius_m: 10}, {for_s: 3, to_mps: 10}]}
  - {type: car, at: [16, 0], heading_deg: 90, speed_mps: 6, path: [{turn_deg: 720, radius_m: 16}]}
  - {type: lorry, length_m: 9, at: [2, -34], heading_deg: 90, speed_mps: 6,
     path: [{for_m: 10.9}, {turn_deg: -62.5, radius_m: 10}, {turn_deg: 215.0, radius_m: 16},
            {turn_deg: -62.5, radius_m: 10}]}
  - {type: car, at: [62, 2], heading_deg: 180, speed_mps: 9,
     path: [{for_m: 20}, {for_m: 16, to_mps: 0}, {for_s: 11}, {for_m: 2.9, to_mps: 3.5},
            {turn_deg: -62.5, radius_m: 10, to_mps: 6}, {turn_deg: 360, radius_m: 16}]}
  - {type: car, at: [-2, 82], heading_deg: -90, speed_mps: 9,
     path: [{for_m: 32}, {for_m: 26.9, to_mps: 6}, {turn_deg: -62.5, radius_m: 10},
            {turn_deg: 125.0, radius_m: 16}, {turn_deg: -62.5, radius_m: 10}, {for_s: 3, to_mps: 9}]}
  - {type: cyclist, at: [0, -12.5], speed_mps: 4, path: [{turn_deg: 720, radius_m: 12.5}]}
  - {type: walker, at: [-6, -23], heading_deg: 165, speed_mps: 1.4, path: [{turn_deg: -58, radius_m: 23.8}]}
  # The island, and trees between the arms.
  - {type: pole, width_m: 3, at: [0, 0]}
  - {type: pole, width_m: 0.6, at: [-5, -4], count: 2, every_m: [10, 8]}
  - {type: pole, width_m: 0.6, at: [-5, 4], count: 2, every_m: [10, -8]}
  - {type: pole, width_m: 0.7, at: [12, 22], count: 3, every_m: [5, -5]}
  - {type: pole, width_m: 0.7, at: [-12, 22], count: 3, every_m: [-5, -5]}
walls:
  - {points: [[90, 8], [32, 8], [27, 18], [18, 27], [8, 32], [8, 110]]}
  - {points: [[-90, 8], [-32, 8], [-27, 18], [-18, 27], [-8, 32], [-8, 110]]}
  - {points: [[-90, -8], [-32, -8], [-27, -18], [-18, -27], [-8, -32], [-8, -90]]}
  - {points: [[90, -8], [32, -8], [27, -18], [18, -27], [8, -32], [8, -90]]}
