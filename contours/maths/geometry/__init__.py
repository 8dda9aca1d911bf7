"""The mathematics of contours: arrays in, arrays out, and no Django."""
