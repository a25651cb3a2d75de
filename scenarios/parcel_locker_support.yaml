# yaml-language-server: $schema=../schemas/scenario.json
# The locker company and its pickup places are fictional.
version: 1
id: parcel_locker_support
title: Get help with a parcel locker
tags: [support, medium]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller whose parcel locker will not open. You are phoning Cubbyhatch Lockers.
  goal: Find out what the message means, where to get your parcel, what to bring, and how long it will be kept there.
  facts:
    - {label: The screen says, value: $message}
    - {label: Your parcel, value: $parcel}
    - {label: You are free to collect, value: Only after 6 pm}

agent:
  greeting: Cubbyhatch Lockers, how can I help you?
  prompt: >-
    You help people whose Cubbyhatch locker will not open. Ask what the screen says and, if it matters,
    what the parcel weighs. You cannot open lockers or look up parcels. If you do not know something, say so.
  knowledge:
    - The message "Rerouted" means that the lockers were full. Parcels of up to 10 pounds go to Pell's Newsstand, and heavier ones to Ansel's Hardware.
    - The message "Recalled" means that the parcel sat for over three days. It goes to Dunnock's Grocery, whatever it weighs.
    - The message "Held" means that a signature is needed. The parcel goes to Marlow's Laundry, whatever it weighs.
    - Whenever one of these messages shows, the parcel is already at the shop.
    - Pell's Newsstand is on Teasel Street, is open daily until 8 pm, and keeps parcels for 5 days.
    - Ansel's Hardware is on Rivet Road and keeps parcels for 9 days. It closes at 5 pm, but on Thursday at 8:30 pm.
    - Dunnock's Grocery is on Cress Lane, is open daily until 9 pm, and keeps parcels for 6 days.
    - Marlow's Laundry is on Bobbin Row and keeps parcels for 8 days. It closes at 5:30 pm, but on Tuesday and Friday at 7:30 pm.
    - The days are counted from when the message first showed.
    - Bring the pickup code from the delivery text. A held parcel also needs photo ID, and a recalled one a fee of 3 dollars.

question:
  text: According to the agent, where should you collect your parcel?
  answer: $answer
  wrong_answers: $wrong

variants:
  rerouted:
    message: Rerouted
    parcel: A box of books, 16 pounds
    answer: Ansel's Hardware
    wrong: [Pell's Newsstand, Dunnock's Grocery, Marlow's Laundry]
  recalled:
    message: Recalled
    parcel: A pair of boots, 4 pounds
    answer: Dunnock's Grocery
    wrong: [Pell's Newsstand, Ansel's Hardware, Marlow's Laundry]
  held:
    message: Held
    parcel: A camera, 2 pounds
    answer: Marlow's Laundry
    wrong: [Pell's Newsstand, Ansel's Hardware, Dunnock's Grocery]
