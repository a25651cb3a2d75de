"""Files that go to and come from analysts."""
