"""The demo site: generated members with simulated tastes. Installed only under `--demo`."""
