"""The `handsay` command."""
