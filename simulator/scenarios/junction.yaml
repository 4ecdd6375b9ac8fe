format_version: 1
description: A town junction. The ego waits for the cross traffic, then turns left.
duration_s: 26
ego:
  at: [-40, -1.8]
  speed_mps: 8
  path: [{for_m: 16}, {for_m: 15, to_mps: 0}, {for_s: 10}, {for_m: 2.8, to_mps: 3.5},
         {turn_deg: 90, radius_m: 8, to_mps: 6}, {for_s: 2, to_mps: 8}]
  position_noise_m: 0.01
  heading_noise_deg: 0.03
sensors:
  - {type: laser, beams: 1800, range_m: 70, sweep_s: 0.025}
objects:
  # Along the ego's street.
  - {type: car, at: [-21, -1.8], speed_mps: 9}
  - {type: car, at: [-165, -1.8], speed_mps: 9, path: [{for_m: 125}, {for_m: 22, to_mps: 4}, {for_s: 4, to_mps: 9}]}
  - {type: car, at: [-6, 1.8], heading_deg: 180, speed_mps: 9}
  - {type: car, at: [42, 1.8], heading_deg: 180, speed_mps: 9,
     path: [{for_m: 16}, {for_m: 16, to_mps: 0}, {for_s: 7}, {for_s: 4, to_mps: 10}]}
  - {type: cyclist, at: [-28, -4.3], speed_mps: 5,
     path: [{for_m: 12}, {for_m: 8, to_mps: 0}, {for_s: 7.5}, {for_s: 4, to_mps: 5.5}]}
  # The cross traffic.
  - {type: car, at: [1.8, -34], heading_deg: 90, speed_mps: 10, count: 2, every_s: 2.6}
  - {type: lorry, at: [-1.8, 58], heading_deg: -90, speed_mps: 8}
  - {type: car, at: [-1.8, 33], heading_deg: -90, speed_mps: 8,
     path: [{for_m: 26.2, to_mps: 5}, {turn_deg: -90, radius_m: 5}, {for_s: 3, to_mps: 9}]}
  - {type: car, at: [1.8, -68], heading_deg: 90, speed_mps: 9,
     path: [{for_m: 41}, {for_m: 20.2, to_mps: 5}, {turn_deg: -90, radius_m: 5}, {for_s: 3, to_mps: 9}]}
  - {type: car, at: [1.8, -108], heading_deg: 90, speed_mps: 10}
  - {type: cyclist, at: [4.3, -56], heading_deg: 90, speed_mps: 5.5}
  - {type: car, at: [-1.8, 205], heading_deg: -90, speed_mps: 9,
     path: [{for_m: 178}, {for_m: 17, to_mps: 0}]}
  - {type: car, at: [-1.8, 232], heading_deg: -90, speed_mps: 9, path: [{for_m: 197}, {for_m: 18, to_mps: 0}]}
  # On the pavements.
  - {type: walker, at: [-28, 8.8], speed_mps: 1.4, path: [{for_m: 18.2}, {turn_deg: 90, radius_m: 1}]}
  - {type: walker, at: [-12, -8.8], heading_deg: 180, speed_mps: 1.3}
  - {type: walker, at: [-14, 6], heading_deg: -90, path: [{for_s: 8}, {for_s: 1, to_mps: 1.5}, {for_m: 13},
     {turn_deg: -90, radius_m: 1}]}
  - {type: walker, at: [8.8, 34], heading_deg: -90, speed_mps: 1.3, path: [{for_m: 24.2}, {turn_deg: 90, radius_m: 1}]}
  - {type: walker, at: [24, -8.8], heading_deg: 180, speed_mps: 1.4, path: [{for_m: 14.2}, {turn_deg: 90, radius_m: 1}]}
  # Parked cars and street lamps.
  - {type: car, at: [-58, -6.3], count: 3, every_m: [6.5, 0]}
  - {type: car, at: [-52, 6.3], heading_deg: 180, count: 2, every_m: [12, 0]}
  - {type: car, at: [24, 6.3], heading_deg: 180, count: 3, every_m: [6.2, 0]}
  - {type: car, at: [6.3, 26], heading_deg: 90, count: 3, every_m: [0, 11]}
  - {type: car, at: [-6.3, 32], heading_deg: -90, count: 2, every_m: [0, 6.5]}
  - {type: pole, at: [-70, -7.8], count: 8, every_m: [20, 0]}
  - {type: pole, at: [-70, 7.8], count: 8, every_m: [20, 0]}
  # A park on the south-east corner.
  - {type: pole, width_m: 0.7, at: [15, -15], count: 5, every_m: [8, -1.5]}
  - {type: pole, width_m: 0.7, at: [13, -24], count: 4, every_m: [9, -3]}
walls:
  - {points: [[-100, 11], [-44, 11], [-44, 14], [-36, 14], [-36, 11], [-18, 11], [-11, 18], [-11, 100]], height_m: 8}
  - {points: [[-100, -11], [-30, -11], [-30, -20], [-17, -20], [-17, -30], [-11, -30], [-11, -80]], height_m: 8}
  - {points: [[80, 11], [26, 11], [26, 18], [18, 18], [18, 26], [11, 26], [11, 100]], height_m: 8}
  - {points: [[11, -80], [11, -36], [40, -36], [52, -24], [52, -11], [80, -11]], height_m: 2}
