<launch>
  <arg name="params_file" default="$(find-pkg-share dogm_ros)/config/dogm.yaml" description="ROS parameters"/>
  <arg name="scan" default="scan" description="The LaserScan topic, unless input.topics lists others"/>
  <arg name="points" default="points" description="The lidar's PointCloud2 topic, likewise"/>
  <arg name="radar" default="radar" description="The radar's PointCloud2 or RadarScan topic, likewise"/>
  <arg name="use_sim_time" default="false" description="Follow /clock, as for a bag or a simulation"/>
  <arg name="rviz" default="false" description="Start RViz too"/>

  <node pkg="dogm_ros" exec="dogm_node" name="dogm" output="screen">
    <param from="$(var params_file)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <remap from="scan" to="$(var scan)"/>
    <remap from="points" to="$(var points)"/>
    <remap from="radar" to="$(var radar)"/>
  </node>

  <node if="$(var rviz)" pkg="rviz2" exec="rviz2" args="-d $(find-pkg-share dogm_ros)/config/dogm.rviz">
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>
</launch>
