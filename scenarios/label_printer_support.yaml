# yaml-language-server: $schema=../schemas/scenario.json
# The company, its printer and its settings are fictional.
version: 1
id: label_printer_support
title: Troubleshoot a label printer
tags: [support, hard]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller whose label printer is misbehaving. You are phoning Inkwhistle support.
  goal: Find out which setting to change and to what, how to reach it, and how to save it.
  facts:
    - {label: The problem, value: $problem}
    - {label: Stripe on the label roll, value: $stripe}
    - {label: Serial number, kind: code, value: $serial}
    - {label: Already tried, value: $tried}

agent:
  greeting: Inkwhistle support, what is your printer doing?
  prompt: >-
    You troubleshoot the Inkwhistle label printer. Ask about the problem, the roll, the serial number
    and what has been tried. Give one step at a time, and work out the exact setting for the caller.
    If you do not know something, say so.
  knowledge:
    - For faint print, first wipe the roller. If that has not helped, change the Tone setting.
    - For skipped labels, first reload the roll. If that has not helped, change the Pace setting.
    - Rolls with a green stripe need Tone 4 and Pace 7.
    - Rolls with a red stripe need Tone 6 and Pace 3.
    - Rolls with a black stripe need Tone 3 and Pace 5.
    - Those figures are for new printers, whose serial number starts with R.
    - On old printers, whose serial number starts with K, add 2 to the Tone figure and take 1 off the Pace figure.
    - To reach the settings on a new printer, hold Feed for five seconds. On an old one, hold Cut while switching it on.
    - In the settings, Feed moves between Tone and Pace, and the arrow keys change the number.
    - To save, press Cut twice, and the printer prints a test label. Switching off before that loses the change.

question:
  text: According to the agent, which setting should fix your problem?
  answer: $answer
  wrong_answers: $wrong

variants:
  faint_old:
    problem: The print is faint
    stripe: Red
    serial: K4172
    tried: Wiping the roller, with no luck
    answer: Tone 8  # 6 + 2
    wrong: [Tone 4, Tone 5, Tone 6]
  skipping_new:
    problem: It skips every other label
    stripe: Black
    serial: R2096
    tried: Reloading the roll, with no luck
    answer: Pace 5
    wrong: [Pace 3, Pace 4, Pace 7]
  skipping_old:
    problem: It skips every other label
    stripe: Red
    serial: K8835
    tried: Reloading the roll, with no luck
    answer: Pace 2  # 3 - 1
    wrong: [Pace 3, Pace 4, Pace 6]
