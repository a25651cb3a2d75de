"""The checks that a participant passes before their first battle. Pure: it stores nothing."""
