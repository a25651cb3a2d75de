# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: restaurant_desk

tables:
  tables:
    kinds: {date: date, time: time}
  reservations:
    id_prefix: R

tools:
  - name: find_tables
    description: List the free tables for a party on a date.
    parameters:
      type: object
      properties:
        date: &date {type: string, kind: date, description: "The day, as YYYY-MM-DD."}
        party_size: &party {type: integer, minimum: 1, maximum: 8, description: How many people.}
      required: [date, party_size]
    steps:
      - find: tables
        where: {date: $date, seats: {at_least: $party_size}, free: true}
        order_by: time
        all_as: found
    returns: {tables: $found}

  - name: reserve_table
    description: Reserve a table. To change a reservation, cancel it and reserve again.
    parameters:
      type: object
      properties:
        guest_name: {type: string, kind: name, description: "The guest's full name."}
        date: *date
        time: {type: string, kind: time, description: "The start, as 24-hour HH:MM."}
        party_size: *party
        area: {type: string, enum: [inside, terrace], description: Where the table is.}
      required: [guest_name, date, time, party_size, area]
    steps:
      - update: tables
        where: {date: $date, time: $time, area: $area, seats: {at_least: $party_size}, free: true}
        values: {free: false}
        or_refuse: "No ${area} table for ${party_size} is free at ${time} on ${date}."
      - insert: reservations
        values: {guest_name: $guest_name, date: $date, time: $time, party_size: $party_size, area: $area}
        first_as: reservation
    returns: {status: reserved, reservation: $reservation}

  - name: cancel_reservation
    description: Cancel a reservation.
    parameters:
      type: object
      properties:
        reservation_id: {type: string, kind: code, description: The id given with the reservation.}
      required: [reservation_id]
    steps:
      - delete: reservations
        where: {id: $reservation_id}
        first_as: reservation
        or_refuse: "There is no reservation ${reservation_id}."
      - update: tables
        where: {date: $reservation.date, time: $reservation.time, area: $reservation.area}
        values: {free: true}
    returns: {status: cancelled, reservation_id: $reservation_id}
