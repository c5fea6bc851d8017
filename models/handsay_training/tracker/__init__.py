"""Builds the tracker pack from the networks in the mediapipe wheel."""
