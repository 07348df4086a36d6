"""What is known of one request, gathered as it is served and reported once."""

import logging
import time
from dataclasses import dataclass, field

from authsvc.vault import tokens

# Where a server leaves the exchange in the WSGI environment.
ENVIRON_KEY = "authsvc.exchange"

_ALWAYS = [("Cache-Control", "no-store"), ("X-Content-Type-Options", "nosniff")]
_CORS = [
    ("Access-Control-Allow-Methods", "POST"),
    ("Access-Control-Allow-Headers", "Authorization, Content-Type, Device-Signature"),
    ("Access-Control-Expose-Headers", "Retry-After, X-Request-Id"),
    ("Access-Control-Max-Age", "600"),
]

_log = logging.getLogger("authsvc")


@dataclass(slots=True)
class Exchange:
    """Holds the name of the call and not its path, so that no user's name reaches a log."""

    call: str
    app: str = ""
    code: str = "ok"
    origin: str | None = None  # of the page that may read the reply
    request_id: str = field(default_factory=tokens.new_id)
    started: float = field(default_factory=time.perf_counter)

    def headers(self) -> list[tuple[str, str]]:
        cors = [*_CORS, ("Access-Control-Allow-Origin", self.origin)] if self.origin else []
        return [("X-Request-Id", self.request_id), *_ALWAYS, *cors]

    def report_fault(self, error: Exception) -> None:
        _log.error("fault", exc_info=error, extra={"fields": {"request_id": self.request_id}})
