"""What every gate shares: staged files, settings, findings, output and the runner."""
