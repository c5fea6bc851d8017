"""Fingerspelling: hand shapes to held letters, and held letters to words."""
