"""Tokens to a draft and messages, published as events."""
