# The call that `arena agents check` makes. The museum is fictional.
version: 1
id: agent_check
title: Check an agent
today: 2027-03-08
tool_schema: museum

card:
  situation: You are phoning the Lantern Museum.
  goal: Learn Friday's opening hours, and interrupt the answer.

agent:
  greeting: Lantern Museum, how can I help you?
  prompt: >-
    You answer the phone at the Lantern Museum. For opening hours, always call
    look_up_opening_hours, and then read its whole result aloud.

expected:
  actions:
    - tool: look_up_opening_hours
      arguments: {day: friday}
