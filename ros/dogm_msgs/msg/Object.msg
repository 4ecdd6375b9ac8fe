# Something that moves or has moved. Everything is in the frame of the array's header.

uint32 id                        # From 1, and not used again while the node runs.
geometry_msgs/Pose pose          # The centre of the box, at the vehicle's height. Its x axis points along the length.
float32 length                   # The extent seen so far, m.
float32 width
geometry_msgs/Vector3 velocity   # Over ground, m/s. z is 0.
float32[4] velocity_covariance   # Of x and y, row by row, (m/s)^2.
float32 age_s                    # Since it was first seen.
float32 unseen_s                 # Since it was last seen. Above 0 while it coasts.
float32 confidence               # From 0 to 1.
