# Any setting that `dogm config` prints can go here. `ros2 param describe /dogm NAME` explains one.
/**/dogm:
  ros__parameters:
    preset: road  # indoor suits walkers and small robots.
    forecast_horizons_s: [1.0]
    # input:
    #   topics: [/front/scan, /rear/scan]
    #   world_frame: odom
    #   vehicle_frame: base_link
    # grid:
    #   resolution_m: 0.1
