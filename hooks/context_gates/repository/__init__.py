"""Git, trees of files, the change and writing. No other code runs git or touches the disk."""
