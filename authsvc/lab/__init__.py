"""The lab: a web service that measures uploaded recordings, apart from the login service."""
