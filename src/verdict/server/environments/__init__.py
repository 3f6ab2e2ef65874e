"""Which version each environment runs, and how that came about."""
