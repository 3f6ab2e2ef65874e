name: Support message
context: Messages that customers send to a shop.
# `local` needs no key. It picks the description that is nearest in meaning, so describe every option.
defaultJudge: { type: decision, provider: local }

criteria:
  - id: wants_human            # yes or no
    name: Asks for a person
    scale: { type: binary }
    anchors:
      no: A question about an order, a product or a payment.
      yes: I want to talk to a real person.
    threshold: 0.5

  - id: team                   # one of several
    name: Owning team
    choices:
      billing: Charges, invoices and refunds
      delivery: Parcels, tracking and couriers

  - id: mood                   # a level
    name: How the customer feels
    scale: { type: ordinal, labels: [angry, neutral, pleased] }
    anchors:
      angry: This is unacceptable, I am furious.
      neutral: I have a question about my order.
      pleased: Thank you, that was wonderful.
