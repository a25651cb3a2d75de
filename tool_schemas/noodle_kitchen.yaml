# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: noodle_kitchen

tables:
  menu:
    kinds: {price: money}
  orders:
    id_prefix: T
  # Catches a dish that is listed twice, so that an order has only one spelling.
  seen:
    scratch: true

tools:
  - name: get_menu
    description: List the dishes, their prices in dollars, and whether they are in stock.
    steps:
      - {find: menu, all_as: dishes}
    returns: {menu: $dishes}

  - name: place_order
    description: Place a whole order for pickup today. To change an order, cancel it and place it again.
    parameters:
      type: object
      properties:
        customer_name: {type: string, kind: name, description: "The customer's full name."}
        pickup_time: {type: string, kind: time, description: "The pickup, as 24-hour HH:MM."}
        items:
          type: array
          description: One entry for each dish.
          minItems: 1
          maxItems: 7
          items:
            type: object
            properties:
              dish:
                type: string
                enum: [beef_noodles, chicken_curry, tofu_bowl, fried_rice, dumplings, spring_rolls, mango_pudding]
                description: The dish.
              quantity: {type: integer, minimum: 1, maximum: 10, description: How many portions.}
            required: [dish, quantity]
      required: [customer_name, pickup_time, items]
    steps:
      - require: {$pickup_time: {at_least: "17:00", at_most: "21:30"}}
        or_refuse: Pickup is from 17:00 to 21:30.
      - for_each: $items
        item: line
        steps:
          - find: seen
            where: {dish: $line.dish}
            refuse_if_found: "${line.dish} is listed twice. List it once, with the whole quantity."
          - {insert: seen, values: {dish: $line.dish}}
          - find: menu
            where: {dish: $line.dish, in_stock: true}
            first_as: entry
            or_refuse: "${line.dish} is sold out."
          - {compute: cost, product: [$entry.price, $line.quantity]}
        collect: {dish: $line.dish, quantity: $line.quantity, cost: $cost}
        all_as: lines
      - delete: seen
        where: {dish: {one_of: $lines.dish}}
      - {compute: total, sum: [$lines.cost]}
      - insert: orders
        values: {customer_name: $customer_name, pickup_time: $pickup_time, items: $items, total: $total}
        first_as: order
    returns: {status: placed, order_id: $order.id, items: $lines, total: $total, pickup_time: $pickup_time}

  - name: cancel_order
    description: Cancel an order.
    parameters:
      type: object
      properties:
        order_id: {type: string, kind: code, description: The id given when the order was placed.}
      required: [order_id]
    steps:
      - delete: orders
        where: {id: $order_id}
        or_refuse: "There is no order ${order_id}."
    returns: {status: cancelled, order_id: $order_id}
