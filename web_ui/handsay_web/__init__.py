"""The desk page and the JSON API."""
