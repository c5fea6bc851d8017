"""Pixels to one signer's landmarks."""
