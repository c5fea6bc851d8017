"""Landmarks to a pose in a frame of reference centred on the face."""
