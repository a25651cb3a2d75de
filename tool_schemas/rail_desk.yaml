# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: rail_desk

tables:
  bookings:
    kinds: {booking_code: code, passenger: name, train_id: code, fare_paid: money}
  trains:
    kinds: {train_id: code, date: date, departs: time, arrives: time, fare: money}

tools:
  - name: find_booking
    description: Show a booking and its train.
    parameters:
      type: object
      properties:
        booking_code: &code {type: string, kind: code, description: "The booking code: two letters and three digits."}
      required: [booking_code]
    steps:
      - &booking
        find: bookings
        where: {booking_code: $booking_code}
        first_as: booking
        or_refuse: "There is no booking ${booking_code}. Ask the caller to spell the code."
      - {find: trains, where: {train_id: $booking.train_id}, first_as: train}
    returns: {booking: $booking, train: $train}

  - name: search_trains
    description: List the trains on a booking's route on a date, with fares in dollars. It takes a few seconds.
    delay_seconds: 5
    parameters:
      type: object
      properties:
        booking_code: *code
        date: {type: string, kind: date, description: "The day of travel, as YYYY-MM-DD."}
        depart_from: {type: string, kind: time, description: "The earliest departure, as 24-hour HH:MM."}
        arrive_by: {type: string, kind: time, description: "The latest arrival, as 24-hour HH:MM."}
      required: [booking_code, date]
    steps:
      - *booking
      - find: trains
        where: {date: $date, departs: {at_least: $depart_from}, arrives: {at_most: $arrive_by}}
        order_by: departs
        all_as: found
    returns: {route: $booking.route, trains: $found}

  - name: change_train
    description: Move a booking to a train and a seat. Call it again to correct a change or to move back.
    parameters:
      type: object
      properties:
        booking_code: *code
        train_id: {type: string, kind: code, description: The train's id from the search.}
        seat: {type: string, enum: [window, aisle], description: The seat that the passenger wants.}
      required: [booking_code, train_id, seat]
    steps:
      - *booking
      - find: trains
        where: {train_id: $train_id}
        first_as: train
        or_refuse: "There is no train ${train_id} on this route."
      - require: {$train.sold_out: false}
        or_refuse: "Train ${train_id} is sold out."
      - {compute: extra, sum: [$train.fare], minus: [$booking.fare_paid]}
      - update: bookings
        where: {booking_code: $booking_code}
        values: {train_id: $train_id, seat: $seat}
    returns: {status: changed, train: $train, seat: $seat, extra_to_pay: $extra}
