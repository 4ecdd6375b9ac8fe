# The confirmed objects at the header's stamp, by rising id.

std_msgs/Header header
Object[] objects
