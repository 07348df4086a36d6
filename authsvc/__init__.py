"""A gesture login service: `authsvc serve` over HTTP, or `authsvc.open` in process."""

from authsvc.accounts.confirmation import Confirmed
from authsvc.accounts.enrolment import Enrolled
from authsvc.accounts.login import Verdict
from authsvc.accounts.users import UserStatus
from authsvc.kiosk import Kiosk, open

__all__ = ["Confirmed", "Enrolled", "Kiosk", "UserStatus", "Verdict", "open"]
