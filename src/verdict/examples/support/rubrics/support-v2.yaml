id: support
name: Support routing
context: Messages sent to an online shop's chat assistant.
defaultJudge: { type: decision, provider: local }

criteria:
  - id: team
    name: Which team should take this message?
    # Each team is described in the words that customers use.
    choices:
      billing: I was charged the wrong price, my card payment or discount code failed, or I need an invoice
      delivery: My parcel is late, lost or at the wrong address, or I ask about the courier and tracking
      returns: The item is faulty, the wrong size or unwanted, and I want to send it back or exchange it
      account: I cannot log in, or want to change my password, email, profile or personal data

  - id: wants_human
    name: Does the customer ask for a person?
    scale: { type: binary }
    weight: 0
    anchors:
      no: My item is broken, my parcel is late, my payment failed or my login does not work. How do I fix it?
      yes: Let me speak to a real person, an agent or a manager.
