"""A round's way from the schedule to published matches. docs/rounds.md follows it through."""
