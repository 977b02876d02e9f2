"""libFuzzer targets for the parsers that are Berth's own."""
