"""The checks that a participant passes before their first battle."""
