"""Landmarks kept in files."""
