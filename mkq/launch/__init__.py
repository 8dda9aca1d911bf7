"""What fills a new site: its landing page's figures, pictures to pass on, announcements and the nudge."""
