version: 1
id: commentary_at_my_pace
level: L4
domain: entertainment
task: pace
language: en
text: Commentate on the end of a horse race, and keep up with the speed at which I am talking.
direction: "In a hurry: fast, with no pauses."
pace: 1.55
