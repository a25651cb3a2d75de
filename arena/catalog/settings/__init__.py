"""The parts of study.yaml and agents.yaml, and the variables of a deployment."""
