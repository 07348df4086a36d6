"""What a browser loads: the module, the pages' templates, and their files."""
