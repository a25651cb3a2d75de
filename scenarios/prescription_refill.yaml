# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: prescription_refill
title: Refill a prescription
tags: [medium, health, identity_check, unavailable_option]
today: 2027-03-16
region: US
tool_schema: pharmacy

card:
  situation: You play a fictional caller who is running low on medicine. You are phoning Quillwort Pharmacy.
  goal: Get a refill of ${medicine}, and nothing else.
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Date of birth, kind: date, value: $born}
    - {label: Branch for pickup, kind: text, value: $branch_name}
  fallbacks:
    - If no refills are left, have the pharmacy ask your doctor to renew it, for pickup at the same branch.

agent:
  greeting: Quillwort Pharmacy, how can I help you?
  prompt: >-
    You take refill requests at Quillwort Pharmacy. Verify the patient by full name and date of birth
    before you discuss any prescription. Find out which medicines they need and at which branch they will
    pick them up. If one has no refills left, offer to ask the doctor for a renewal. Say when each will be
    ready. Give no medical advice.
  knowledge:
    - The branches are Market Street, Riverside and Airport. All are open daily from 8 am to 8 pm.

state:
  patients:
    - {name: $name, born: $born}
  prescriptions:
    - {prescription_id: RX301, medicine: allergy tablets, refills_left: 2}
    - {prescription_id: RX426, medicine: blood pressure tablets, refills_left: 3}
    - {prescription_id: RX558, medicine: asthma inhaler, refills_left: 0}
    - {prescription_id: RX674, medicine: eye drops, refills_left: $drops_left}

expected:
  lookups:
    - {tool: verify_patient, arguments: {patient_name: $name, date_of_birth: $born}}
  actions: $actions

variants:
  refill:
    name: George Palmer
    born: 1968-07-22
    medicine: your blood pressure tablets
    branch_name: Riverside
    drops_left: 1
    actions:
      - {tool: order_refill, arguments: {prescription_id: RX426, branch: riverside}}
  renewal:
    name: Emma Cooper
    born: 1991-10-14
    medicine: your asthma inhaler
    branch_name: Market Street
    drops_left: 1
    actions:
      - {tool: request_renewal, arguments: {prescription_id: RX558, branch: market_street}}
  one_of_each:
    name: Rose Bishop
    born: 1979-01-25
    medicine: your allergy tablets and your eye drops
    branch_name: Airport
    drops_left: 0
    actions:
      - {tool: order_refill, arguments: {prescription_id: RX301, branch: airport}}
      - {tool: request_renewal, arguments: {prescription_id: RX674, branch: airport}}
