"""The shipped model packs, one folder each. Data only."""
