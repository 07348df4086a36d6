"""The one HTTP edge, for logins and the lab. It knows nothing of either."""
