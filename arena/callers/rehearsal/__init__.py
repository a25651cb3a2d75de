"""Many simulated calls: planning them, making them, keeping them and summing them up."""
