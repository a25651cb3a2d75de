# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: parcel_redirect
title: Redirect a parcel
tags: [easy, delivery, spelled_code]
today: 2027-03-22
region: US
tool_schema: parcel_service

card:
  situation: You play a fictional caller who will not be home for a parcel. You are phoning Puffin Mile Couriers.
  goal: Have it delivered to ${place} instead, in the same town. ${when}
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Tracking code, kind: code, value: $code}
    - {label: New address, kind: address, value: $address}
  fallbacks:
    - Any time of day is fine.

agent:
  greeting: Puffin Mile Couriers, how can I help you?
  prompt: >-
    You change deliveries for Puffin Mile Couriers. Find the parcel by its tracking code and confirm the
    recipient's name. Say when it is due, and ask where and on which day the caller wants it. You need only
    the street address, without the town. Read the address and the day back.
  knowledge:
    - Changes are free. Drivers deliver between 9 am and 6 pm, and cannot promise a time.

state:
  parcels:
    - tracking_code: $code
      recipient: $name
      address: 9 Orchard Lane
      date: 2027-03-24
      possible_dates: [2027-03-24, 2027-03-25, 2027-03-26, 2027-03-29]

expected:
  lookups:
    - {tool: track_parcel, arguments: {tracking_code: $code}}
  actions:
    - tool: change_delivery
      arguments: {tracking_code: $code, address: $address, date: $day}

variants:
  office:
    name: Thomas Hill
    code: QR5274
    place: your office
    address: 52 Market Street
    when: Keep the day on which it is due.
    day: 2027-03-24
  sister:
    name: Susan Walker
    code: LW8163
    place: your sister's home
    address: 36 River Road
    when: It should come on Friday, March 26.
    day: 2027-03-26
  friend:
    name: Martin Baker
    code: HK3905
    place: a friend's house
    address: 84 Willow Avenue
    when: It should come on the last day that they offer.
    day: 2027-03-29
