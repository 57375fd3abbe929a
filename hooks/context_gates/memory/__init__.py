"""Agent memory: tiers, logs and archives."""
