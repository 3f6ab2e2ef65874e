"""A project on this machine, and the operations that the command line and the SDK share."""
