"""The signer at the desk: their controls, lessons and framing, inside the frame loop."""
