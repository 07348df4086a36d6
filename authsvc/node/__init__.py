"""One node of the login service: what its workers serve, and starting and stopping them."""
