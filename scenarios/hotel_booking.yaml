# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: hotel_booking
title: Book a hotel room
tags: [medium, travel, booking, change_of_mind]
today: 2027-05-03
region: US
tool_schema: hotel_desk

card:
  situation: You play a fictional caller who is planning a short trip. You are phoning the Drowsy Otter Inn.
  goal: Book ${wish}. Once it is booked, change your mind as below.
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Arrival, kind: date, value: $day}
    - {label: Nights, kind: quantity, value: $first_nights}
    - {label: People, kind: quantity, value: $guests}
    - {label: Breakfast, kind: text, value: $first_breakfast}
    - {label: Your change of mind, kind: text, value: $change}
  fallbacks:
    - If you cannot have that room, take the cheapest one that fits your party.

agent:
  greeting: Drowsy Otter Inn, how can I help you?
  prompt: >-
    You take bookings at the Drowsy Otter Inn. You need the guest's full name, the day of arrival, the number
    of nights and of people, the room, and whether they want breakfast. Offer rooms that are free and large
    enough, with their rates. Give the total after booking. To change a booking, cancel it and book again.
  knowledge:
    - Breakfast costs 12 dollars per person per night. Rates include tax, and guests pay when they leave.
    - Check-in is from 3 pm, and check-out is by 11 am. There are no extra beds.

state:
  rooms:
    - {room: courtyard, sleeps: 2, rate: 95, free_from: 2027-05-03}
    - {room: garden, sleeps: 3, rate: 125, free_from: 2027-05-03}
    - {room: lake_view, sleeps: 2, rate: 160, free_from: 2027-05-17}
    - {room: family_suite, sleeps: 4, rate: 210, free_from: 2027-05-03}

expected:
  lookups:
    - {tool: search_rooms, arguments: {check_in: $day, guests: $guests}}
  actions:
    - tool: book_room
      arguments: {guest_name: $name, room: $room, check_in: $day, nights: $nights, guests: $guests, breakfast: $breakfast}

variants:
  longer_stay:
    name: Ruth Baker
    wish: a lake view room
    day: 2027-05-21
    guests: 2
    first_nights: 2
    first_breakfast: Yes, for everyone
    change: Stay 3 nights instead
    room: lake_view
    nights: 3
    breakfast: true
  add_breakfast:
    name: Peter Walker
    wish: the family suite, if it costs at most 180 dollars a night
    day: 2027-05-14
    guests: 3
    first_nights: 2
    first_breakfast: "No"
    change: Add breakfast for everyone
    room: garden
    nights: 2
    breakfast: true
  shorter_stay:
    name: Linda Morgan
    wish: a lake view room
    day: 2027-05-10
    guests: 1
    first_nights: 5
    first_breakfast: "No"
    change: Stay only 4 nights
    room: courtyard
    nights: 4
    breakfast: false
