"""What can be measured in recorded audio. docs/measurements.md defines each figure."""
