"""What a simulated caller says. A mind knows the participant's card, and what it hears."""
