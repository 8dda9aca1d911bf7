"""What every app shares. It knows nothing of members."""
