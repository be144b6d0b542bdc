"""Settings, errors and output, which every other package may use."""
