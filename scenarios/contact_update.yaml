# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: contact_update
title: Update your contact details
tags: [easy, account, identity_check]
today: 2027-04-06
region: US
tool_schema: library_accounts

card:
  situation: You play a fictional caller who is a member of Inkberry Hollow Library. ${story}
  goal: Have both new details put on your account.
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Library card number, kind: code, value: $number}
    - $first_detail
    - $second_detail
  fallbacks:
    - Your other details stay as they are.

agent:
  greeting: Inkberry Hollow Library, how can I help you?
  prompt: >-
    You update members' contact details at Inkberry Hollow Library. Verify the caller by library card number
    and full name before you show or change anything. Change only what they ask for, and read each new detail
    back. For a home address you need only the street address, without the town.

state:
  members:
    - {card_number: $number, name: $name, email: $old_email, phone: 207-555-0108, address: 5 Station Road}

expected:
  lookups:
    - {tool: verify_member, arguments: {card_number: $number, member_name: $name}}
  actions: $actions

variants:
  email_and_address:
    name: Emma Porter
    number: "52847"
    story: You have moved across town and have a new e-mail address.
    old_email: bookworm@example.com
    first_detail: {label: New e-mail, kind: email, value: emma.porter@example.com}
    second_detail: {label: New address, kind: address, value: 63 Cherry Lane}
    actions:
      - {tool: set_email, arguments: {email: emma.porter@example.com}}
      - {tool: set_address, arguments: {address: 63 Cherry Lane}}
  email_and_phone:
    name: Henry Mason
    number: "90316"
    story: You have changed jobs, and lost your work e-mail and phone.
    old_email: sales@example.com
    first_detail: {label: New e-mail, kind: email, value: henry42@example.com}
    second_detail: {label: New phone, kind: phone, value: 207-555-0164}
    actions:
      - {tool: set_email, arguments: {email: henry42@example.com}}
      - {tool: set_phone, arguments: {phone: 207-555-0164}}
  address_and_phone:
    name: Alice Palmer
    number: "37462"
    story: You have moved to a house nearby and have a new phone number.
    old_email: alice@example.com
    first_detail: {label: New address, kind: address, value: 28 Ocean Avenue}
    second_detail: {label: New phone, kind: phone, value: 207-555-0139}
    actions:
      - {tool: set_address, arguments: {address: 28 Ocean Avenue}}
      - {tool: set_phone, arguments: {phone: 207-555-0139}}
