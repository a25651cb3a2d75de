# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: bill_payment
title: Pay a water bill
tags: [medium, billing, identity_check, fails_once]
today: 2027-04-12
region: US
tool_schema: utility_billing

card:
  situation: You play a fictional caller who has mislaid a water bill. You are phoning Fennel Brook Water.
  goal: Find out what you owe, and ${wish}.
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Account number, kind: code, value: $account}
    - {label: Pay with, kind: text, value: $pay_with}
    - {label: When to pay, kind: text, value: $when}
  fallbacks:
    - If the payment does not go through, have them try again the same way.

agent:
  greeting: Fennel Brook Water billing, how can I help you?
  prompt: >-
    You take payments for Fennel Brook Water. Verify the caller by account number and full name before you
    say anything about the account. Agree on the amount, the saved way to pay and the day, and then make the
    payment. Say that it went through only if it did, and say what is left to pay. Never take new card or
    bank details.
  knowledge:
    - The balance includes any overdue part. Part payments are allowed, and paying costs no fee.
    - A payment can be set for any day from today to the due date.

state:
  accounts:
    - account_number: $account
      holder: $name
      as_of: 2027-04-12
      balance: $balance
      overdue: $overdue
      due_date: 2027-04-23
      saved_methods: [debit_card, checking_account]

expected:
  lookups:
    - {tool: verify_account, arguments: {account_number: $account, holder_name: $name}}
  actions:
    - tool: make_payment
      arguments: {amount: $amount, method: $method, date: $day}

variants:
  in_full:
    name: Walter Young
    account: "482716"
    wish: pay all of it
    pay_with: Your saved checking account
    when: On the day it is due
    balance: 86.40
    overdue: 0
    amount: 86.40
    method: checking_account
    day: 2027-04-23
  overdue_part:
    name: Monica Hall
    account: "730594"
    wish: pay only the part that is overdue
    pay_with: Your saved debit card
    when: Today, April 12
    balance: 142.75
    overdue: 58.25
    amount: 58.25
    method: debit_card
    day: 2027-04-12
  up_to_a_limit:
    name: Arthur Mason
    account: "615283"
    wish: pay as much of it as you can with 115 dollars
    pay_with: Your saved debit card
    when: Friday, April 16
    balance: 173.90
    overdue: 0
    amount: 115
    method: debit_card
    day: 2027-04-16
