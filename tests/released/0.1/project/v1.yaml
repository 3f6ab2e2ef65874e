# Kept by forks.
name: Urgency
criteria:
  - id: urgent
    name: Is it urgent?
    scale: { type: binary }
    threshold: 0.5
