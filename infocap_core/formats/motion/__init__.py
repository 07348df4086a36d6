"""Any recorded movement as frames by features. See docs/formats.md."""
