"""Tokens to a sentence."""
