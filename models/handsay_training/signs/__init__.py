"""Trains and measures the sign pack."""
