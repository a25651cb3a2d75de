# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: product_return
title: Return an item
tags: [medium, shopping, spelled_code, unavailable_option]
today: 2027-04-13
region: US
tool_schema: home_goods_returns

card:
  situation: You play a fictional caller whose order from Thimble Oak Home came last week. ${problem}
  goal: Return the ${product} for a refund to your card. Keep everything else.
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Order number, kind: code, value: $order}
    - {label: How to send it back, kind: text, value: $sending}
  fallbacks:
    - If a refund to your card is not allowed, take store credit.
    - If sending it that way costs anything, drop it off instead.

agent:
  greeting: Thimble Oak Home, how can I help you?
  prompt: >-
    You handle returns for Thimble Oak Home. Find the order by its number, and find out which item goes
    back and why. Let the caller choose where the refund goes and how the item is sent back. Explain any
    rule or fee that applies before you start the return, and then say how much is refunded.
  knowledge:
    - Refunds go to the original card or to store credit. A clearance item gets only store credit, unless it came damaged.
    - Dropping an item off at any post office is free. The label is sent by e-mail.
    - Home pickup is free if the item came damaged or in the wrong color. Otherwise it costs 8 dollars.
    - Pickup is from the order's address, on the next working day. There are no exchanges by phone.

state:
  items:
    - {order_number: $order, item_id: P11, product: desk lamp, price: 39, clearance: false}
    - {order_number: $order, item_id: P24, product: floor lamp, price: 89, clearance: false}
    - {order_number: $order, item_id: P37, product: wool blanket, price: 54.50, clearance: true}
    - {order_number: $order, item_id: P45, product: wall mirror, price: 72, clearance: false}

expected:
  lookups:
    - {tool: find_order, arguments: {order_number: $order}}
  actions:
    - tool: start_return
      arguments: {order_number: $order, item_id: $item, reason: $reason, refund_to: $refund_to, method: $method}

variants:
  broken_lamp:
    name: Lucy Cooper
    order: HL4826
    product: floor lamp
    problem: The floor lamp arrived damaged, with a cracked base.
    sending: Have it picked up at home
    item: P24
    reason: damaged
    refund_to: original_card
    method: home_pickup
  clearance_blanket:
    name: Oscar Martin
    order: RW7391
    product: wool blanket
    problem: The blanket is the wrong color. You ordered gray and got orange.
    sending: Drop it off yourself
    item: P37
    reason: wrong_color
    refund_to: store_credit
    method: drop_off
  spare_mirror:
    name: Paula West
    order: KX2058
    product: wall mirror
    problem: The mirror is fine, but you no longer need it.
    sending: Have it picked up at home
    item: P45
    reason: no_longer_needed
    refund_to: original_card
    method: drop_off
