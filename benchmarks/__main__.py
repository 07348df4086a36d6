"""Runs every speed benchmark: `make bench`."""

import subprocess
import sys

for name in ("matching", "throughput", "readers", "commands", "walkers", "service", "lab_service"):
    print(f"\n== {name}", flush=True)
    # A process each, so that one's libraries and heap do not weigh on the next.
    # The peers warn of their own convergence and of optional libraries.
    subprocess.run([sys.executable, "-W", "ignore", "-m", f"benchmarks.{name}"], check=True)
