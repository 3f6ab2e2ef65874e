"""A workspace's catalog of skills."""
