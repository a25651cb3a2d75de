# yaml-language-server: $schema=../schemas/scenario.json
# The store and its rules are fictional.
version: 1
id: store_return_rules
title: Ask whether you can return a purchase
tags: [policies, medium]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller with an unwanted purchase that is not faulty. You are phoning Quillon & Fern, a home store.
  goal: Find out how much you would get back and in what form, the last day to return it, and where in the store to go.
  facts:
    - {label: Item, value: $item}
    - {label: You paid by card, kind: money, value: $price}
    - {label: Bought on, kind: date, value: $bought}
    - {label: Condition, value: $condition}
    - {label: Receipt, value: $receipt}

agent:
  greeting: Quillon and Fern, customer desk. How can I help?
  prompt: >-
    You explain the return rules of Quillon & Fern, a home store. Ask what you need to tell the caller
    exactly what they would get back. You cannot start a return by phone. If you do not know something, say so.
  knowledge:
    - Electrical goods, including lamps, can be returned up to 21 days after the day of purchase.
    - Rugs, furniture and everything else can be returned up to 35 days after the day of purchase.
    - With a receipt the money goes back on the card. Without one it is given as store credit.
    - Without a receipt a lookup fee of 4 dollars is taken off.
    - If the box or wrapping has been opened, 9 dollars is taken off for electrical goods and 15 dollars for furniture.
    - Nothing is taken off for opening a rug or any other textile.
    - Fees add up when more than one applies. There are no other fees.
    - Rugs and furniture go to the loading door on Sorrel Alley. Everything else goes to the second-floor desk.
    - Returns are taken every day from 10 am to 6 pm.

question:
  text: According to the agent, what would you get back?
  answer: $answer
  wrong_answers: $wrong

variants:
  lamp:
    item: An electric desk lamp
    price: 60
    bought: 2027-02-24
    condition: Box opened
    receipt: You have it
    answer: 51 dollars on your card
    wrong: [45 dollars on your card, 47 dollars on your card, 56 dollars on your card]
  rug:
    item: A wool rug
    price: 120
    bought: 2027-02-10
    condition: Unwrapped, but clean
    receipt: Lost
    answer: 116 dollars in store credit
    wrong: [101 dollars in store credit, 111 dollars in store credit, 120 dollars in store credit]
  stool:
    item: A wooden stool
    price: 85
    bought: 2027-03-01
    condition: Box opened
    receipt: Lost
    answer: 66 dollars in store credit
    wrong: [70 dollars in store credit, 72 dollars in store credit, 81 dollars in store credit]
