"""The site under load, through its real processes on loopback."""
