"""Hosted runs: challenges, episodes, sweeps and their rollouts."""
