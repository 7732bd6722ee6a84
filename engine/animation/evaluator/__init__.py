"""The one interpreter of compiled graphs: kernels that advance and pose a whole crowd."""

WRAPAROUND = False  # its kernels mostly follow indices, and testing the sign of each took a quarter of their time
