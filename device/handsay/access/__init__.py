"""Who may use the box: pairing, the PIN, the certificate and the addresses."""
