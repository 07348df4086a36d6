"""The HTTP calls: thin routes over the rules in `authsvc.accounts`."""
