"""OpenID Connect, thin over `accounts/hosted` and `accounts/visits`."""
