format_version: 1
description: Traffic that comes into view, for a lidar and a radar. Add `--topic lidar` to see the lidar alone.
duration_s: 14
# No further than the sensors see, so that each object is scored from its very first return.
scored_range_m: 45
ego: {speed_mps: 10, position_noise_m: 0.01, heading_noise_deg: 0.03, speed_noise_mps: 0.03}
sensors:
  - {type: lidar, beams: 24, columns: 1024, elevation_deg: [-12, 3], range_m: 45}
  - {type: radar, at: [0, 0, 0.6], fov_deg: 360, resolution_deg: 1, range_m: 45, rate_hz: 20, scored: false}
objects:
  - {type: car, at: [62, 3.6], heading_deg: 180, speed_mps: 14, count: 3, every_s: 6.5}
  - {type: car, at: [110, 7.2], heading_deg: 180, speed_mps: 17, count: 3, every_s: 5.5}
  - {type: car, at: [-62, -3.6], speed_mps: 19, count: 2, every_s: 3}
  - {type: lorry, at: [75, -7.2], speed_mps: 6}
roadside:
  - {type: wall, offset_m: [-10, 10], height_m: 0.9}
  - {type: pole, offset_m: [-14, 14], every_m: 15, jitter_m: 2, width_m: 0.5}
