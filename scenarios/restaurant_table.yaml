# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: restaurant_table
title: Reserve a table for dinner
tags: [easy, food, booking, unavailable_option]
today: 2027-06-07
region: US
tool_schema: restaurant_desk

card:
  situation: You play a fictional caller who is planning a dinner out. You are phoning the Crooked Quince.
  goal: Reserve a table.
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Day, kind: date, value: $day}
    - {label: Time you want, kind: time, value: $wanted_time}
    - {label: People, kind: quantity, value: $party}
    - {label: Where to sit, kind: text, value: $wanted_area}
  fallbacks:
    - If no such table is free, ${fallback}.

agent:
  greeting: The Crooked Quince, how can I help you?
  prompt: >-
    You take reservations at the Crooked Quince. You need the guest's full name, the day, the time, the size
    of the party, and whether they sit inside or on the terrace. If that table is not free, offer the closest
    choices. Confirm the details at the end.
  knowledge:
    - Dinner is served from 5 pm to 10 pm. A table is held for 15 minutes. No deposit is needed.

state:
  tables:
    - {date: 2027-06-10, time: 18:00, area: inside, seats: 4, free: true}
    - {date: 2027-06-10, time: 18:00, area: terrace, seats: 2, free: true}
    - {date: 2027-06-10, time: 19:30, area: terrace, seats: 4, free: true}
    - {date: 2027-06-11, time: 18:30, area: inside, seats: 4, free: true}
    - {date: 2027-06-11, time: 19:30, area: inside, seats: 2, free: true}
    - {date: 2027-06-11, time: 21:00, area: inside, seats: 4, free: true}
    - {date: 2027-06-12, time: 17:30, area: inside, seats: 8, free: true}
    - {date: 2027-06-12, time: 20:00, area: inside, seats: 4, free: true}
    - {date: 2027-06-12, time: 20:00, area: terrace, seats: 6, free: true}

expected:
  lookups:
    - {tool: find_tables, arguments: {date: $day, party_size: $party}}
  actions:
    - tool: reserve_table
      arguments: {guest_name: $name, date: $day, time: $time, party_size: $party, area: $area}

variants:
  either_side:
    name: Julia Carter
    day: 2027-06-11
    wanted_time: 19:00
    party: 2
    wanted_area: Inside
    fallback: take one inside half an hour earlier or later. Either is fine
    time: {one_of: ["18:30", "19:30"]}
    area: inside
  keep_the_terrace:
    name: Edward Fox
    day: 2027-06-10
    wanted_time: 18:00
    party: 4
    wanted_area: On the terrace
    fallback: take the next free time on the terrace
    time: 19:30
    area: terrace
  keep_the_time:
    name: Diana Foster
    day: 2027-06-12
    wanted_time: 20:00
    party: 6
    wanted_area: Inside
    fallback: keep the time and sit wherever there is room
    time: 20:00
    area: terrace
