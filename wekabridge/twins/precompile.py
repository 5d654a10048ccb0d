"""A program that runs a twin once, so that numba leaves its machine code on disk. `choice` starts it."""

import os
import pickle
import sys

if __name__ == "__main__":
    job = sys.stdin.buffer.read()  # At once, since the parent waits until this is read.
    if hasattr(os, "nice"):
        os.nice(19)

    from wekabridge.twins.check import in_twin

    in_twin(*pickle.loads(job))
