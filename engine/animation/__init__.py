"""Animation graphs, IK, faces and retargeting."""
