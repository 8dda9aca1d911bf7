"""Arrays in, arrays out, and no Django."""
