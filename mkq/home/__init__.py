"""The landing page and a member's home, which draw on every app."""
