# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: subscription_change
title: Change a vegetable box subscription
tags: [easy, food, account]
today: 2027-05-10
region: US
tool_schema: produce_box

card:
  situation: You play a fictional caller who gets a regular vegetable box from Muddy Radish Farm. ${story}
  goal: $goal
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Phone on the account, kind: phone, value: $phone}
  fallbacks:
    - Keep everything else as it is. Do not pause or cancel.

agent:
  greeting: Muddy Radish Farm, how can I help you?
  prompt: >-
    You look after vegetable box subscriptions at Muddy Radish Farm. Find the subscription by its phone number
    and confirm the name. Help the caller choose, change only what they ask for, and confirm the box, its
    price, how often it comes and on which day.
  knowledge:
    - Boxes come weekly, every two weeks or monthly, on Tuesday, Thursday or Saturday.
    - Changes are free and start next week.

state:
  subscriptions:
    - {phone: $phone, name: $name, size: $old_size, frequency: weekly, delivery_day: tuesday}
  boxes:
    - {size: small, feeds: 2, price: 19}
    - {size: medium, feeds: 4, price: 28}
    - {size: large, feeds: 6, price: 39}

expected:
  lookups:
    - {tool: find_subscription, arguments: {phone: $phone}}
  actions:
    - tool: change_subscription
      arguments: {phone: $phone, size: $size, frequency: $frequency, delivery_day: $day}

variants:
  bigger:
    name: Angela Brooks
    phone: 608-555-0126
    story: Your household has grown.
    goal: Switch to the smallest box that feeds five people, and have it come on the weekend.
    old_size: small
    size: large
    frequency: weekly
    day: saturday
  cheaper:
    name: Simon Parker
    phone: 919-555-0153
    story: You want to spend less.
    goal: Switch to the biggest box under 30 dollars, and get it every two weeks.
    old_size: large
    size: medium
    frequency: every_two_weeks
    day: tuesday
  less_often:
    name: Wendy Miller
    phone: 720-555-0191
    story: You are often away for work.
    goal: Get your box only once a month, and on a Thursday.
    old_size: small
    size: small
    frequency: monthly
    day: thursday
