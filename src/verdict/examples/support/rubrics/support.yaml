id: support
name: Support routing
context: Messages sent to an online shop's chat assistant.
defaultJudge: { type: decision, provider: local }

criteria:
  - id: team
    name: Which team should take this message?
    choices:
      billing: Billing questions
      delivery: Delivery questions
      returns: Return questions
      account: Account questions

  - id: wants_human
    name: Does the customer ask for a person?
    scale: { type: binary }
    weight: 0
    anchors:
      no: A question about an order, a payment, a parcel or an account.
      yes: Wants a human.
