"""The one interpreter of compiled graphs: kernels that advance and pose a whole crowd."""
