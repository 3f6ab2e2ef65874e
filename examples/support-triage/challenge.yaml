name: support-triage
description: Label support requests. The cases are model-labelled.
cases: cases.jsonl
evaluator: evaluator.yaml
# To use a model instead: verdict diff … --model openai:NAME
command: python3 agent.py
maxTokens: 64
