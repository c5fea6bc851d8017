"""Trains a pack from a folder of one's own videos or photos. It needs no PyTorch or data sets."""
