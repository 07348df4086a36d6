"""The one place where a refusal's code gets its HTTP status."""

# Any other code is a refusal of what was sent, by the service or the core: 422.
CODES_BY_STATUS = {
    400: ("invalid_json", "incomplete_body"),
    401: ("invalid_api_key", "invalid_challenge", "challenge_expired"),
    403: (
        "signature_required",
        "invalid_signature",
        "device_key_required",
        "origin_not_allowed",
        "not_allowed",
    ),
    404: ("not_found", "not_enrolled", "unknown_device_key"),
    405: ("method_not_allowed",),
    408: ("body_timeout",),
    409: (
        "already_enrolled",
        "challenge_used",
        "challenge_exhausted",
        "gesture_not_bound",
        "too_many_gestures",
        "too_many_device_keys",
    ),
    410: ("login_expired",),
    413: ("body_too_large",),
    423: ("locked",),
    429: ("throttled",),
    500: (
        "internal_error",
        "corrupt_record",
        "invalid_template",
        "invalid_fingerprint",
        "invalid_model",
    ),
    503: (
        "busy",
        "database_unavailable",
        "erasure_pending",
        "master_key_missing",
        "invalid_key_ring",
    ),
}
