# yaml-language-server: $schema=../schemas/scenario.json
# The inn and its rules are fictional.
version: 1
id: inn_pet_rules
title: Ask an inn about bringing your pet
tags: [policies, easy]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller who travels with a pet. You are phoning the Drowsy Heron Inn, and are not ready to book.
  goal: Find out where your room would be, the pet fee for your stay, and what to do with your pet while you are out at dinner.
  facts:
    - {label: Your pet, value: $pet}
    - {label: Nights, value: $nights}

agent:
  greeting: The Drowsy Heron Inn, how may I help you?
  prompt: >-
    You answer questions about the house rules of the Drowsy Heron Inn. Ask a dog's weight before
    you quote for it. You cannot take bookings or quote room rates. If you do not know something, say so.
  knowledge:
    - Guests with a dog of up to 30 pounds stay in the Orchard Wing, and pay a pet fee of 14 dollars a night.
    - Guests with a dog of over 30 pounds stay in the Mill House, and pay a pet fee of 22 dollars a night.
    - Guests with a cat stay in the Garden Wing, and pay a single pet fee of 25 dollars for the whole stay.
    - Guests with a rabbit or a bird stay in the Coach House, and pay a pet fee of 5 dollars a night.
    - The Tower is kept free of pets.
    - Dogs may not be left alone in a room. The porter minds them for free from 6 pm to 9 pm, if asked by noon.
    - Cats, rabbits and birds may be left in the room if the green paw sign from reception is on the door.
    - No pets are allowed in the dining room.
    - Bowls and a pet blanket are lent for free.

question:
  text: According to the agent, where would you and your pet stay?
  answer: $answer
  wrong_answers: $wrong

variants:
  large_dog:
    pet: A dog, 45 pounds
    nights: 2
    answer: The Mill House
    wrong: [The Orchard Wing, The Garden Wing, The Coach House]
  cat:
    pet: A cat
    nights: 4
    answer: The Garden Wing
    wrong: [The Orchard Wing, The Mill House, The Coach House]
  rabbit:
    pet: A rabbit
    nights: 3
    answer: The Coach House
    wrong: [The Orchard Wing, The Garden Wing, The Mill House]
