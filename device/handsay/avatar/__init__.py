"""A drawn signer: what it does, and how that looks."""
