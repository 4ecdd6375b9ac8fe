<launch>
  <arg name="params_file" default="$(find-pkg-share dogm_nav2)/config/nav2.yaml" description="For dogm and Nav2"/>
  <arg name="use_sim_time" default="false" description="Follow /clock, as for a simulation"/>

  <set_parameter name="use_sim_time" value="$(var use_sim_time)"/>

  <!-- It takes both arguments above, and has scan, points, radar and rviz of its own. -->
  <include file="$(find-pkg-share dogm_ros)/launch/dogm.launch.xml"/>

  <node pkg="nav2_controller" exec="controller_server" output="screen">
    <param from="$(var params_file)"/>
  </node>
  <node pkg="nav2_planner" exec="planner_server" output="screen">
    <param from="$(var params_file)"/>
  </node>
  <node pkg="nav2_behaviors" exec="behavior_server" output="screen">
    <param from="$(var params_file)"/>
  </node>
  <node pkg="nav2_bt_navigator" exec="bt_navigator" output="screen">
    <param from="$(var params_file)"/>
  </node>
  <node pkg="nav2_lifecycle_manager" exec="lifecycle_manager" name="lifecycle_manager_navigation" output="screen">
    <param name="autostart" value="true"/>
    <param name="node_names" value="[controller_server, planner_server, behavior_server, bt_navigator]"/>
  </node>
</launch>
