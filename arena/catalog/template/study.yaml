version: 1
title: Speech Agent Arena
# Shown to participants before they start.
notice: null
# The scenario of everyone's first battle, if it should not be left to chance.
first_scenario: null
# `blocks` balances all pairs. `adaptive` suits a standing leaderboard that agents join over time.
assignment: blocks
# Whether participants learn, after their vote, who the agents were and what they really did.
reveal_agents: false
# Whether the leaderboard is open to everyone, or only to the operator.
public_leaderboard: false
time_limit_seconds: 300
# Calls at one time, microphone checks included.
capacity: 20
# No new battle starts once calls have cost this much, by the `prices` in agents.yaml.
spending_cap: null

# How calls in which the participant left the card are found.
review:
  # Transcribes the caller apart from any agent. It fetches 1 GB after the first graded call.
  transcriber:
    use: whisper
    repo: openai/whisper-small
    revision: 973afd24965f72e36ca33b3055d56a652f456b4d
    full_window: true
  # A language model may propose deviations, as with {use: gemini, model: NAME}.
  model: null
  # Whether its proposals count before a person has confirmed them.
  model_decisions_count: false
  # The share of all graded calls that two people review, and the seed that picks them.
  sample: 0.1
  seed: 0
