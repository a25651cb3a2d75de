# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: bank_cards

tables:
  customers:
    kinds: {name: name, born: date, customer_code: code}
  cards:
    kinds: {card_id: code}
  replacements:
    id_prefix: N
  verified:
    scratch: true

tools:
  - name: verify_customer
    description: Check who is calling, and list their cards.
    parameters:
      type: object
      properties:
        customer_name: {type: string, kind: name, description: "The customer's full name."}
        date_of_birth: {type: string, kind: date, description: "The date of birth, as YYYY-MM-DD."}
        customer_code: {type: string, kind: code, description: "The customer code: two letters and three digits."}
      required: [customer_name, date_of_birth, customer_code]
    steps:
      - find: customers
        where: {name: $customer_name, born: $date_of_birth, customer_code: $customer_code}
        or_refuse: Those details match no customer. Check all three with the caller.
      - {insert: verified, values: {passed: true}}
      - {find: cards, all_as: found}
    returns: {status: verified, cards: $found}

  - name: block_card
    description: Block a card at once. Call it again to correct the reason.
    parameters:
      type: object
      properties:
        card_id: &card {type: string, kind: code, description: The id from the customer's list of cards.}
        reason: {type: string, enum: [lost, stolen], description: What happened to the card.}
      required: [card_id, reason]
    steps:
      - &verified
        find: verified
        or_refuse: Verify the customer first.
      - update: cards
        where: {card_id: $card_id}
        values: {status: $reason}
        first_as: card
        or_refuse: "The customer has no card ${card_id}."
    returns: {status: blocked, card: $card}

  - name: unblock_card
    description: Make a blocked card work again.
    parameters:
      type: object
      properties:
        card_id: *card
      required: [card_id]
    steps:
      - *verified
      - &not_replaced
        find: replacements
        where: {card_id: $card_id}
        refuse_if_found: A replacement for that card is on order. Cancel it first.
      - update: cards
        where: {card_id: $card_id}
        values: {status: active}
        or_refuse: "The customer has no card ${card_id}."
    returns: {status: active, card_id: $card_id}

  - name: order_replacement
    description: Order a new card in place of a blocked one.
    parameters:
      type: object
      properties:
        card_id: *card
        delivery: {type: string, enum: [standard_mail, express_courier, branch_pickup], description: How the new card gets to the customer.}
      required: [card_id, delivery]
    steps:
      - *verified
      - find: cards
        where: {card_id: $card_id, status: {not: active}}
        or_refuse: "The customer has no blocked card ${card_id}. Block it first."
      - *not_replaced
      - insert: replacements
        values: {card_id: $card_id, delivery: $delivery}
        first_as: replacement
    returns: {status: ordered, replacement_id: $replacement.id, delivery: $delivery}

  - name: cancel_replacement
    description: Cancel the order of a new card. The old card stays blocked.
    parameters:
      type: object
      properties:
        replacement_id: {type: string, kind: code, description: The id given with the order.}
      required: [replacement_id]
    steps:
      - delete: replacements
        where: {id: $replacement_id}
        or_refuse: "There is no order ${replacement_id}."
    returns: {status: cancelled, replacement_id: $replacement_id}
