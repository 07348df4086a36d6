"""Random identifiers, and bearer secrets of which only a digest is ever stored."""

import hashlib
import hmac
import secrets


def new_id() -> str:
    return secrets.token_hex(12)


def new_token(prefix: str) -> str:
    """256 random bits. The prefix tells people and secret scanners what leaked."""
    return f"{prefix}_{secrets.token_hex(32)}"


def derive(token: str, purpose: str) -> bytes:
    """32 bytes that only the token's holder can compute, unrelated across purposes."""
    return hmac.digest(token.encode(), purpose.encode(), "sha256")


def digest(token: str) -> bytes:
    """What the store keeps. The token is too random to guess, so a slow hash would add nothing."""
    return hashlib.blake2s(token.encode(), person=b"lookup").digest()
