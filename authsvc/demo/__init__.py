"""The demo: a pretend shop that signs its visitors in through the hosted page."""
