"""One module for each command. Its `main` takes the arguments and returns the exit status."""
