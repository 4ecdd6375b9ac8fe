<library path="dogm_critic">
  <class type="mppi::critics::ForecastCritic" base_class_type="mppi::critics::CriticFunction">
    <description>Scores each step of a trajectory against dogm's forecast for its time.</description>
  </class>
</library>
