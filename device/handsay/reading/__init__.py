"""Poses to tokens: motion states, spelling and signs."""
