"""From a finding to a signed release."""
