"""Maths, the kernel decorator and errors: what every other folder stands on."""
