"""Frames from a Pi camera, a webcam, a file or the drawn signer."""
