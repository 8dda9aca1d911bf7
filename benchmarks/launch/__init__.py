"""Launch night."""
