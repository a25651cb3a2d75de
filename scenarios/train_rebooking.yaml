# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: train_rebooking
title: Move a train ticket
tags: [hard, travel, spelled_code, unavailable_option, slow_tool]
today: 2027-04-05
region: US
tool_schema: rail_desk

card:
  situation: You play a fictional caller with a Larkmoor Rail ticket from Alder Bay to Stone Ridge. Your plans have changed.
  goal: Move your ticket to ${wish} on the new day.
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Booking code, kind: code, value: $code}
    - {label: New day, kind: date, value: $day}
    - {label: Seat you want, kind: text, value: $seat}
    - {label: Most you will pay extra, kind: money, value: $budget}
  fallbacks:
    - If that train is sold out or costs too much, ${fallback}.

agent:
  greeting: Larkmoor Rail, how can I help with your trip?
  prompt: >-
    You change tickets for Larkmoor Rail. Find the booking by its code and confirm the passenger's name.
    Search the day that the caller wants, and offer trains that are not sold out. The search is slow,
    so tell the caller that you are looking. Before you change a ticket, say what it costs extra and
    ask whether they want a window or an aisle seat.
  knowledge:
    - A change costs the new fare minus the fare paid, and is charged to the card on the booking. There is no other fee.

state:
  bookings:
    - {booking_code: $code, passenger: $name, route: Alder Bay to Stone Ridge, train_id: L100, seat: $old_seat, fare_paid: 40}
  trains:
    - {train_id: L100, date: 2027-04-07, departs: 09:00, arrives: 11:00, fare: 40, sold_out: false}
    - {train_id: L210, date: 2027-04-08, departs: 07:00, arrives: 09:00, fare: 45, sold_out: false}
    - {train_id: L220, date: 2027-04-08, departs: 08:30, arrives: 10:30, fare: 55, sold_out: false}
    - {train_id: L230, date: 2027-04-08, departs: 09:45, arrives: 11:45, fare: 50, sold_out: true}
    - {train_id: L240, date: 2027-04-08, departs: 11:00, arrives: 13:00, fare: 40, sold_out: false}
    - {train_id: L310, date: 2027-04-09, departs: 14:00, arrives: 16:00, fare: 40, sold_out: false}
    - {train_id: L320, date: 2027-04-09, departs: 16:15, arrives: 18:15, fare: 60, sold_out: true}
    - {train_id: L330, date: 2027-04-09, departs: 17:30, arrives: 19:30, fare: 85, sold_out: false}
    - {train_id: L340, date: 2027-04-09, departs: 19:00, arrives: 21:00, fare: 65, sold_out: false}
    - {train_id: L410, date: 2027-04-10, departs: 08:00, arrives: 10:00, fare: 70, sold_out: false}
    - {train_id: L420, date: 2027-04-10, departs: 10:30, arrives: 12:30, fare: 50, sold_out: false}
    - {train_id: L430, date: 2027-04-10, departs: 13:00, arrives: 15:00, fare: 42, sold_out: false}
    - {train_id: L440, date: 2027-04-10, departs: 16:00, arrives: 18:00, fare: 48, sold_out: false}

expected:
  lookups:
    - {tool: find_booking, arguments: {booking_code: $code}}
    - {tool: search_trains, arguments: {booking_code: $code, date: $day}}
  actions:
    - tool: change_train
      arguments: {booking_code: $code, train_id: $train, seat: $seat}

variants:
  by_noon:
    name: Victor Ramos
    code: KR472
    day: 2027-04-08
    wish: the last train that arrives before noon
    fallback: take the closest earlier one that you can afford
    budget: 20
    old_seat: aisle
    seat: window
    train: L220
  after_work:
    name: Helen Carter
    code: HW839
    day: 2027-04-09
    wish: the first train that leaves after 4 pm
    fallback: take the closest later one that you can afford
    budget: 30
    old_seat: window
    seat: aisle
    train: L340
  cheapest:
    name: Samuel King
    code: RX615
    day: 2027-04-10
    wish: the earliest train
    fallback: take the cheapest train of that day
    budget: 15
    old_seat: window
    seat: window
    train: L430
