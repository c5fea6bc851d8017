"""Builds the guide pack: each sign as an average over several signers."""
