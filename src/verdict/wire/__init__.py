"""What client and server exchange; signing and verifying."""
