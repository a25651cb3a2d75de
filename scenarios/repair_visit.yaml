# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: repair_visit
title: Book an appliance repair
tags: [medium, home, booking, unavailable_option]
today: 2027-04-19
region: US
tool_schema: appliance_repair

card:
  situation: You play a fictional caller whose ${appliance} ${problem}. You are phoning Copper Wren Repairs.
  goal: Book a technician to come to your home.
  facts:
    - {label: Your address, kind: address, value: $address}
    - {label: Your phone, kind: phone, value: $phone}
    - {label: Day you want, kind: date, value: $wanted_day}
    - {label: Time you want, kind: text, value: $wanted_window}
  fallbacks:
    - If nobody can come then, ${fallback}.
    - The call-out fee is fine. You do not know the make or model.

agent:
  greeting: Copper Wren Repairs, how can I help you?
  prompt: >-
    You book home visits for Copper Wren Repairs. You need the appliance, what is wrong with it, the street
    address, a phone number, and a day and window. You need no name, town or model. Not every technician
    repairs every appliance, so look up the windows before you offer any. Read the address back, and mention
    the call-out fee.
  knowledge:
    - The morning window is 8 am to noon, and the afternoon window is 1 pm to 5 pm.
    - The call-out fee is 60 dollars, paid at the visit. Parts cost extra.

state:
  windows:
    - {date: 2027-04-20, window: afternoon, repairs: [washer, dryer, dishwasher], open: true}
    - {date: 2027-04-21, window: morning, repairs: [oven, fridge], open: true}
    - {date: 2027-04-21, window: afternoon, repairs: [washer, dryer], open: true}
    - {date: 2027-04-22, window: morning, repairs: [washer, dryer, dishwasher], open: true}
    - {date: 2027-04-23, window: morning, repairs: [washer, oven, fridge], open: true}
    - {date: 2027-04-23, window: afternoon, repairs: [dishwasher, oven, fridge], open: true}

expected:
  lookups:
    - {tool: find_windows, arguments: {appliance: $appliance}}
  actions:
    - tool: book_visit
      arguments: {phone: $phone, address: $address, appliance: $appliance, date: $day, window: $window}
      unchecked: {problem: $problem}

variants:
  washer:
    appliance: washer
    problem: will not drain
    address: 48 Maple Street
    phone: 503-555-0142
    wanted_day: 2027-04-20
    wanted_window: Morning
    fallback: take the first open morning after that
    day: 2027-04-22
    window: morning
  oven:
    appliance: oven
    problem: does not heat up
    address: 15 Garden Road
    phone: 617-555-0178
    wanted_day: 2027-04-21
    wanted_window: Afternoon
    fallback: take the first open afternoon after that
    day: 2027-04-23
    window: afternoon
  dishwasher:
    appliance: dishwasher
    problem: leaks at the door
    address: 72 Lake Avenue
    phone: 303-555-0119
    wanted_day: 2027-04-21
    wanted_window: Morning
    fallback: take the soonest visit there is, even on an earlier day
    day: 2027-04-20
    window: afternoon
