# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: produce_box

tables:
  subscriptions:
    kinds: {phone: phone, name: name}
  boxes:
    kinds: {price: money}

tools:
  - name: find_subscription
    description: Show a subscription, and the boxes on offer with their prices in dollars.
    parameters:
      type: object
      properties:
        phone: &phone {type: string, kind: phone, description: The phone number on the subscription.}
      required: [phone]
    steps:
      - find: subscriptions
        where: {phone: $phone}
        first_as: subscription
        or_refuse: "No subscription has the number ${phone}."
      - {find: boxes, order_by: price, all_as: offered}
    returns: {subscription: $subscription, boxes: $offered}

  - name: change_subscription
    description: Set all three choices, including those that stay the same. Call it again to correct or undo a change.
    parameters:
      type: object
      properties:
        phone: *phone
        size: {type: string, enum: [small, medium, large], description: The size of the box.}
        frequency: {type: string, enum: [weekly, every_two_weeks, monthly], description: How often it comes.}
        delivery_day: {type: string, enum: [tuesday, thursday, saturday], description: The day on which it comes.}
      required: [phone, size, frequency, delivery_day]
    steps:
      - update: subscriptions
        where: {phone: $phone}
        values: {size: $size, frequency: $frequency, delivery_day: $delivery_day}
        first_as: subscription
        or_refuse: "No subscription has the number ${phone}."
      - {find: boxes, where: {size: $size}, first_as: box}
    returns: {status: changed, subscription: $subscription, price_per_box: $box.price}
