# dogm and Nav2, for Humble and Jazzy. The robot has two driven wheels and no map: goals are in the frame odom.
# Before it drives, set both robot_radius, and vx_max, vx_min and wz_max, to its own.

dogm:
  ros__parameters:
    preset: indoor
    grid:
      size_x_m: 16.0
      size_y_m: 16.0
    filter:
      particles: 10000
    execution:
      threads: 1
    forecast_step_s: 0.5

controller_server:
  ros__parameters:
    controller_frequency: 20.0
    failure_tolerance: 0.3
    controller_plugins: [FollowPath]
    FollowPath:
      plugin: nav2_mppi_controller::MPPIController
      motion_model: DiffDrive
      vx_max: 1.0
      vx_min: -0.5
      wz_max: 1.9
      batch_size: 1000
      time_steps: 56
      model_dt: 0.05
      vx_std: 0.4
      wz_std: 0.8
      prune_distance: 3.5
      critics: [ConstraintCritic, CostCritic, ForecastCritic, GoalCritic, GoalAngleCritic, PathFollowCritic,
                PathAngleCritic, PreferForwardCritic]

local_costmap:
  local_costmap:
    ros__parameters:
      global_frame: odom
      robot_base_frame: base_link
      robot_radius: 0.35
      update_frequency: 10.0
      publish_frequency: 5.0
      rolling_window: true
      width: 7
      height: 7
      resolution: 0.05
      plugins: [dogm_layer, inflation_layer]
      dogm_layer:
        plugin: dogm_nav2::ForecastLayer
      inflation_layer:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 0.7
        cost_scaling_factor: 3.0

global_costmap:
  global_costmap:
    ros__parameters:
      global_frame: odom
      robot_base_frame: base_link
      robot_radius: 0.35
      update_frequency: 2.0
      publish_frequency: 1.0
      rolling_window: true
      width: 40
      height: 40
      resolution: 0.1
      plugins: [dogm_layer, inflation_layer]
      dogm_layer:
        plugin: dogm_nav2::ForecastLayer
      inflation_layer:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 0.7
        cost_scaling_factor: 3.0

behavior_server:
  ros__parameters:
    global_frame: odom

bt_navigator:
  ros__parameters:
    global_frame: odom
