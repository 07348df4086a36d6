"""What the lab's users may take of its machine."""

from dataclasses import dataclass

MIB = 2**20

MAX_FILES = 500
MAX_COMPARISONS = 2_000
MAX_RESULTS_BYTES = 32 * MIB
MAX_UNFINISHED_JOBS = 16
MAX_JOBS = 1_000
MAX_STARTS = 3
LONGEST_UPLOAD_S = 1_800
# The first start compiles the kernels. That time is charged to no job.
LONGEST_WARM_UP_S = 600


@dataclass(frozen=True, slots=True)
class Limits:
    """Those that the operator sets."""

    upload_mib: int
    job_seconds: int
    memory_mib: int
    disk_mib: int
    keep_hours: float

    @property
    def keep_s(self) -> float:
        return self.keep_hours * 3600
