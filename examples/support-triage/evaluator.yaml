name: Triage labels
scale: { type: binary, labels: [wrong, right] }
criteria:
  - id: category
    judge: { type: benchmark, method: match, path: category }
  - id: priority
    judge: { type: benchmark, method: match, path: priority }
aggregation:
  passThreshold: 100
  gates:
    - { criterion: category, min: 1 }
