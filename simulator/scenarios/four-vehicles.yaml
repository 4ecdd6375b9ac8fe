format_version: 1
description: Four vehicles on open ground, seen from a standing scanner.
duration_s: 12
sensors:
  - {type: laser}
objects:
  - {type: car, at: [-36, 9], speed_mps: 6}
  - {type: car, at: [17, -32], heading_deg: 90, speed_mps: 4, path: [{for_s: 3}, {for_s: 3, to_mps: 8}]}
  - {type: car, at: [26, -14], heading_deg: 180, speed_mps: 7, path: [{for_m: 26}, {turn_deg: -180, radius_m: 18}]}
  - {type: lorry, length_m: 9, at: [-22, 32], heading_deg: -90, speed_mps: 5,
     path: [{for_s: 8}, {for_s: 3, to_mps: 0}]}
