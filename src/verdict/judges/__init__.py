"""Who answers: one transport, a small codec per provider, the local model, and rules."""
