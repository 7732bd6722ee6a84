"""Motion matching: takes of raw capture, searched for the frame that best goes on from the pose and the steering."""
