"""Signing kept in files: its landmarks, its transcript, and searches of it.

A `library` opens each input as `footage`, whose landmarks and other slow results go through the
`cache`. `transcript` and `search` work on footage, and `parallel` runs them over many files.
"""
