format_version: 1
description: A car crosses in front of two corner radars, with no other sensor. Doppler alone shows little of its speed.
duration_s: 6
sensors:
  - {type: radar, name: left, at: [2, 0.8, 0.5], rpy_deg: [0, 0, 20], fov_deg: 150}
  - {type: radar, name: right, at: [2, -0.8, 0.5], rpy_deg: [0, 0, -20], fov_deg: 150, start_s: 0.025}
objects:
  - {type: car, at: [16, -24], heading_deg: 90, speed_mps: 8}
  - {type: car, at: [24, -9], count: 4, every_m: [0, 6]}
walls:
  - {points: [[30, -30], [30, 30]]}
