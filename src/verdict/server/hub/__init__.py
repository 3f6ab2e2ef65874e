"""Public cards and skills."""
