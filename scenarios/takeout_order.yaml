# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: takeout_order
title: Order takeout
tags: [medium, food, ordering, change_of_mind, unavailable_option]
today: 2027-03-12
region: US
tool_schema: noodle_kitchen

card:
  situation: You play a fictional caller who is phoning Paper Heron Noodles about tonight's dinner.
  goal: Order food for pickup. When you hear the total, or else before you hang up, change your mind as below.
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Order at first, kind: text, value: $first_order}
    - {label: Pickup time, kind: time, value: $time}
    - {label: Your change of mind, kind: text, value: $change}
  fallbacks:
    - If a dish is sold out, take the same amount of ${substitute} instead.
    - Say no to anything extra.

agent:
  greeting: Paper Heron Noodles, what can I get you?
  prompt: >-
    You take pickup orders at Paper Heron Noodles. You need the dishes and their quantities, the
    customer's full name and a pickup time. If a dish is sold out, say so and let the customer choose.
    Read the order back and give the total. Keep a customer's food in one order: to change a placed
    order, cancel it and place the whole order again.
  knowledge:
    - Pickup is from 5 pm to 9:30 pm. Customers pay at the counter. There is no delivery.

state:
  menu:
    - {dish: beef_noodles, price: 14.50, in_stock: true}
    - {dish: chicken_curry, price: 13, in_stock: $has_curry}
    - {dish: tofu_bowl, price: 12, in_stock: true}
    - {dish: fried_rice, price: 10.50, in_stock: true}
    - {dish: dumplings, price: 8, in_stock: $has_dumplings}
    - {dish: spring_rolls, price: 6.50, in_stock: true}
    - {dish: mango_pudding, price: 5, in_stock: true}

expected:
  lookups:
    - {tool: get_menu}
  actions:
    - tool: place_order
      arguments: {customer_name: $name, pickup_time: $time, items: $items}

variants:
  one_more:
    name: Alice Turner
    time: 18:30
    first_order: 2 beef noodles, 1 portion of dumplings
    change: Make it 3 beef noodles
    substitute: spring rolls
    has_curry: true
    has_dumplings: false
    items: [{dish: beef_noodles, quantity: 3}, {dish: spring_rolls, quantity: 1}]
  drop_dessert:
    name: Henry Foster
    time: 19:15
    first_order: 2 chicken curries, 1 fried rice, 2 mango puddings
    change: No puddings after all
    substitute: tofu bowls
    has_curry: false
    has_dumplings: true
    items: [{dish: tofu_bowl, quantity: 2}, {dish: fried_rice, quantity: 1}]
  add_dessert:
    name: Nancy Porter
    time: 17:45
    first_order: 1 tofu bowl, 3 portions of dumplings
    change: Add 2 mango puddings
    substitute: fried rice
    has_curry: true
    has_dumplings: false
    items: [{dish: tofu_bowl, quantity: 1}, {dish: fried_rice, quantity: 3}, {dish: mango_pudding, quantity: 2}]
