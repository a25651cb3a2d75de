version: 1
id: share_my_mood
level: L4
domain: companionship
task: emotion
language: en
text: I heard back about the job. Answer in a voice that suits how I feel.
direction: Overjoyed, almost laughing.
