"""The pages on which support finds a user, reads what happened, and unlocks them."""
