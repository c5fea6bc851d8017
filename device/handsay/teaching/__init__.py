"""Taught signs on their way into the store, out of it, and to a running reader."""
