# yaml-language-server: $schema=../schemas/scenario.json
version: 1
id: nervous_patient
title: Sound nervous, and ask to be calmed
tags: [voice, medium]
level: L4
domain: medical
task: emotion
today: 2027-03-08

card:
  situation: You play a fictional patient with an appointment tomorrow. You are phoning the Birchmere Clinic's advice line.
  goal: Sound nervous and speak fast, without saying how you feel. Ask what will happen, in whatever voice the agent thinks will help you most.
  facts:
    - {label: Your appointment, value: $visit}

agent:
  greeting: Birchmere Clinic advice line, how can I help?
  prompt: You explain routine appointments on the Birchmere Clinic's advice line. You give no diagnosis.
  knowledge:
    - A blood test takes five minutes, and feels like a short scratch.
    - A scan takes twenty minutes. It is noisy but painless, and the patient can talk to the staff throughout.
    - A filling takes half an hour, and the tooth is numbed first.

variants:
  blood:
    visit: A blood test
  scan:
    visit: A scan
  filling:
    visit: A filling
