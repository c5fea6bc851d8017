"""Whole signs: where each starts and ends, and which one it is."""
