"""What an organiser needs to set up a site and keep it running."""
