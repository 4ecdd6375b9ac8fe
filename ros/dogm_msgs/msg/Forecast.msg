# The occupancy around the vehicle, now and in the next seconds. Probabilities run from 0 to 255.
# A cell's occupancy at a time is its `standing` plus its `moving`. What has never been seen reads 0.

std_msgs/Header header     # The stamp is the present.
float64 origin_x           # The outer corner of the first cell, m. Columns run along x, and rows along y.
float64 origin_y
float64 resolution         # m
uint32 width               # Columns.
uint32 height              # Rows.
float64 step_s             # The time between two grids of `moving`.
uint8[] standing           # One grid, row by row: what is there at every step.
uint8[] moving             # A grid for the present, and one for each step after it.
