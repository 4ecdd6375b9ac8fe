<library path="dogm_layer">
  <class type="dogm_nav2::ForecastLayer" base_class_type="nav2_costmap_2d::Layer">
    <description>What dogm sees, and where the movers are about to be.</description>
  </class>
</library>
