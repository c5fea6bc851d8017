"""Examines a box, and says what to do about each thing that is wrong."""
