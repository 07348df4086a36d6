"""How much work a challenge's token can buy. Every call is counted before it is decoded."""

from dataclasses import dataclass

from infocap_core import InfocapError


@dataclass(frozen=True, slots=True)
class Budget:
    """A call counts once, and once more for each `cpu_s` of the processor that it takes."""

    calls: int
    cpu_s: float

    def check(self, calls_made: int) -> None:
        if calls_made >= self.calls:
            raise InfocapError(
                "challenge_exhausted", "This challenge allows no more such calls. Get a new one."
            )


# Each `cpu_s` is several times what a call with signatures takes, so only outsize ones pay more.
LOGIN = Budget(calls=20, cpu_s=0.02)
# Strength calls and enrolments share one count. The meter stops first, so enrolling stays possible.
STRENGTH = Budget(calls=50, cpu_s=0.05)
ENROLMENT = Budget(calls=STRENGTH.calls + 20, cpu_s=0.05)
