# On top of config/nav2.yaml: the same critics, but for dogm's.
controller_server:
  ros__parameters:
    FollowPath:
      critics: [ConstraintCritic, CostCritic, GoalCritic, GoalAngleCritic, PathFollowCritic, PathAngleCritic,
                PreferForwardCritic]
