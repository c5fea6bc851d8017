"""Builds and evaluates the model packs."""
