"""The site while its processes are killed."""
