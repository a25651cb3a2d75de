version: 1
title: Speech Agent Arena
# Shown to participants before they start.
notice: null
# Whether participants learn, after their vote, who the agents were and what they really did.
reveal_agents: false
# Whether the leaderboard is open to everyone, or only to the operator.
public_leaderboard: false
time_limit_seconds: 300
# Calls at one time, microphone checks included.
capacity: 20
# No new battle starts once calls have cost this much, by the `prices` in agents.yaml.
spending_cap: null
