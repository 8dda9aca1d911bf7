"""What a member may add to their profile, so that a match has something to decide on and to say."""
