# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: hotel_desk

tables:
  rooms:
    kinds: {rate: money, free_from: date}
  stays:
    id_prefix: H

tools:
  - name: search_rooms
    description: List the rooms that are free from a date, cheapest first, with nightly rates in dollars.
    parameters:
      type: object
      properties:
        check_in: &check_in {type: string, kind: date, description: "The day of arrival, as YYYY-MM-DD."}
        guests: &guests {type: integer, minimum: 1, maximum: 4, description: How many people will stay.}
        max_rate: {type: number, kind: money, description: "The highest nightly rate, in dollars."}
      required: [check_in]
    steps:
      - find: rooms
        where: {free_from: {at_most: $check_in}, sleeps: {at_least: $guests}, rate: {at_most: $max_rate}}
        order_by: rate
        all_as: found
    returns: {rooms: $found}

  - name: book_room
    description: Book one room. To change a booking, cancel it and book again.
    parameters:
      type: object
      properties:
        guest_name: {type: string, kind: name, description: "The guest's full name."}
        room: {type: string, enum: [courtyard, garden, lake_view, family_suite], description: The kind of room.}
        check_in: *check_in
        nights: {type: integer, minimum: 1, maximum: 14, description: How many nights.}
        guests: *guests
        breakfast: {type: boolean, description: Whether to add breakfast for all guests.}
      required: [guest_name, room, check_in, nights, guests, breakfast]
    steps:
      - find: rooms
        where: {room: $room, free_from: {at_most: $check_in}}
        first_as: chosen
        or_refuse: "No ${room} room is free on ${check_in}."
      - require: {$guests: {at_most: $chosen.sleeps}}
        or_refuse: "That room sleeps only ${chosen.sleeps}."
      - {compute: lodging, product: [$chosen.rate, $nights]}
      - {compute: meals, product: [12, $guests, $nights], only_if: {$breakfast: true}}
      - {compute: total, sum: [$lodging, $meals]}
      - insert: stays
        values: {guest_name: $guest_name, room: $room, check_in: $check_in, nights: $nights, guests: $guests, breakfast: $breakfast}
        first_as: stay
    returns: {status: booked, booking: $stay, total: $total}

  - name: cancel_booking
    description: Cancel a booking, free of charge.
    parameters:
      type: object
      properties:
        booking_id: {type: string, kind: code, description: The id given at booking.}
      required: [booking_id]
    steps:
      - delete: stays
        where: {id: $booking_id}
        or_refuse: "There is no booking ${booking_id}."
    returns: {status: cancelled, booking_id: $booking_id}
