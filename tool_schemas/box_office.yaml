# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: box_office

tables:
  seats:
    kinds: {date: date, time: time, price: money}
  orders:
    id_prefix: E

tools:
  - name: find_seats
    description: List the shows of the play, with the seats left and the price of a ticket in dollars in each section.
    parameters:
      type: object
      properties:
        date: {type: string, kind: date, description: "Only this day, as YYYY-MM-DD."}
        tickets: {type: integer, minimum: 1, maximum: 8, description: Only sections with at least this many seats left.}
        max_price: {type: number, kind: money, description: "The highest price of one ticket, in dollars."}
    steps:
      - find: seats
        where: {date: $date, left: {at_least: $tickets}, price: {at_most: $max_price}}
        all_as: found
    returns: {seats: $found}

  - name: reserve_tickets
    description: Reserve seats side by side. To change an order, cancel it and reserve again.
    fail_once: The ticket system was busy, and nothing was reserved. Try again.
    parameters:
      type: object
      properties:
        date: {type: string, kind: date, description: "The day of the show, as YYYY-MM-DD."}
        time: {type: string, kind: time, description: "The start of the show, as 24-hour HH:MM."}
        section: {type: string, enum: [floor, balcony], description: Where the seats are.}
        tickets: {type: integer, minimum: 1, maximum: 8, description: How many tickets in all.}
        email: {type: string, kind: email, description: The e-mail address to which the tickets go.}
      required: [date, time, section, tickets, email]
    steps:
      - find: seats
        where: &block {date: $date, time: $time, section: $section}
        first_as: block
        or_refuse: "There is no show at ${time} on ${date}."
      - require: {$tickets: {at_most: $block.left}}
        or_refuse: "Seats left in that section: ${block.left}."
      - {compute: left, sum: [$block.left], minus: [$tickets]}
      - {update: seats, where: *block, values: {left: $left}}
      - {compute: total, product: [$block.price, $tickets]}
      - insert: orders
        values: {date: $date, time: $time, section: $section, tickets: $tickets, email: $email}
        first_as: order
    returns: {status: reserved, order: $order, total: $total}

  - name: cancel_order
    description: Cancel an order and release its seats.
    parameters:
      type: object
      properties:
        order_id: {type: string, kind: code, description: The id given with the order.}
      required: [order_id]
    steps:
      - delete: orders
        where: {id: $order_id}
        first_as: order
        or_refuse: "There is no order ${order_id}."
      - find: seats
        where: &ordered {date: $order.date, time: $order.time, section: $order.section}
        first_as: block
      - {compute: left, sum: [$block.left, $order.tickets]}
      - {update: seats, where: *ordered, values: {left: $left}}
    returns: {status: cancelled, order_id: $order_id}
