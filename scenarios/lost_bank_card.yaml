# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: lost_bank_card
title: Report a missing bank card
tags: [hard, banking, identity_check, two_step, spelled_code]
today: 2027-05-03
region: US
tool_schema: bank_cards

card:
  situation: You play a fictional caller who banks with Tallow Creek Savings. ${story}
  goal: Block that card and order a new one. ${need}
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Date of birth, kind: date, value: $born}
    - {label: Customer code, kind: code, value: $code}
    - {label: Missing card ends in, kind: code, value: $ending}
  fallbacks:
    - Your partner is traveling with the card that ends in 9052. It must not be blocked, even for a moment.
    - Nobody has used the missing card. Your address has not changed.

agent:
  greeting: Tallow Creek Savings card services, how can I help you?
  prompt: >-
    You help customers of Tallow Creek Savings with missing cards. First verify the caller by full name,
    date of birth and customer code. Confirm which card is missing by its last four digits, and whether it
    was lost or stolen. A block takes effect at once, so never block a card on a guess. Then offer a
    replacement and explain the ways to get it. Never ask for a PIN or a whole card number.
  knowledge:
    - Standard mail is free and takes seven days. It goes to the home address.
    - An express courier costs 15 dollars and comes to the home address tomorrow.
    - Branch pickup is free. The card is ready at the customer's own branch in three days.

state:
  customers:
    - {name: $name, born: $born, customer_code: $code}
  cards:
    - {card_id: C1, type: debit, ends_in: "4417", status: active}
    - {card_id: C2, type: debit, ends_in: "9052", status: active}
    - {card_id: C3, type: credit, ends_in: "6283", status: active}

expected:
  lookups:
    - {tool: verify_customer, arguments: {customer_name: $name, date_of_birth: $born, customer_code: $code}}
  # The back end already refuses a replacement before the block. With `in_order`, correcting the
  # reason after ordering the replacement would fail.
  actions:
    - {tool: block_card, arguments: {card_id: $card, reason: $reason}}
    - {tool: order_replacement, arguments: {card_id: $card, delivery: $delivery}}
  forbidden:
    - {tool: block_card, arguments: {card_id: C2}}

variants:
  lost_in_a_hurry:
    name: David Hunter
    born: 1984-06-19
    code: WK362
    story: You lost your debit card on a hike.
    need: You need it within two days, and will pay for that.
    ending: "4417"
    card: C1
    reason: lost
    delivery: express_courier
  stolen:
    name: Olivia Grant
    born: 1975-11-23
    code: LH947
    story: Your credit card was stolen from your bag on the bus.
    need: You need it within five days, and will not pay a fee.
    ending: "6283"
    card: C3
    reason: stolen
    delivery: branch_pickup
  lost_no_hurry:
    name: Robert Mills
    born: 1992-02-17
    code: RQ518
    story: You lost your credit card while moving furniture.
    need: You want it sent to your home for free, however long it takes.
    ending: "6283"
    card: C3
    reason: lost
    delivery: standard_mail
