"""Builds and measures the fingerspelling packs. Each alphabet is one TOML file here."""
