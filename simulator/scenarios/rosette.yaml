format_version: 1
description: A sloping crossing, seen by a forward lidar whose pattern never repeats.
duration_s: 12
ground: {slope: [0.05, 0.02]}
ego: {speed_mps: 4, path: [{for_s: 2}, {for_s: 3, to_mps: 0}]}
sensors:
  - {type: lidar, pattern: rosette, at: [1, 0, 1.7], fov_deg: 80, elevation_deg: [-22, 18], beams: 24, columns: 1000,
     sweep_s: 0.05}
objects:
  - {type: car, at: [30, -26], heading_deg: 90, speed_mps: 8, count: 2, every_s: 5}
  - {type: lorry, length_m: 9, at: [34, 45], heading_deg: -90, speed_mps: 7}
  - {type: cyclist, at: [26.5, -32], heading_deg: 90, speed_mps: 4.5}
  - {type: walker, at: [22, 8], heading_deg: -90, speed_mps: 1.3}
  - {type: car, at: [42, 4], count: 2, every_m: [6, 0]}
  - {type: pole, at: [38, -18], count: 4, every_m: [0, 12]}
walls:
  - {points: [[40, -50], [40, -7], [80, -7]], height_m: 6}
  - {points: [[40, 50], [40, 8], [80, 8]], height_m: 6}
