"""Made-up network flows in which the worth of every column is known."""

from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Dataset
from wekabridge.errors import SettingError

USEFUL = ("duration", "src_bytes", "connections", "error_rate", "failed_logins", "flag")
REDUNDANT = {"duration_ms": "duration", "src_packets": "src_bytes", "host_connections": "connections"}
NOISE = ("protocol", "service", "dst_bytes", "ttl", "window", "jitter", "src_port", "hour", "idle_time")

# Each attack departs from normal traffic in different columns, so no single column finds them all.
KIND_SHARES = {"normal": 0.55, "flood": 0.14, "scan": 0.12, "guessing": 0.09, "theft": 0.10}


def synthetic_flows(n_rows: int = 1500, seed: int = 0) -> Dataset:
    """Generate `n_rows` network flows with 6 useful, 3 redundant and 9 noise columns, and the class `label`.

    The useful columns (`USEFUL`) depend on the class. Each redundant one (`REDUNDANT`) is a noisy copy of a useful one.
    The noise columns (`NOISE`) are drawn without regard to anything else. The same `seed` gives the same rows.

    >>> flows = synthetic_flows(200, seed=1)
    >>> flows.X.shape, list(flows.y.cat.categories)
    ((200, 18), ['normal', 'attack'])
    """
    if n_rows < 1:
        raise SettingError(f"n_rows is {n_rows}; it must be at least 1.")
    # NumPy promises that RandomState's streams never change, which keeps the sample file reproducible.
    random = np.random.RandomState(seed)

    def labels(shares: dict[str, float]) -> Any:
        codes = random.choice(len(shares), n_rows, p=list(shares.values()))
        return pd.Categorical.from_codes(codes, pd.Index(shares))

    kind = labels(KIND_SHARES)
    flood, scan, guessing, theft = (kind == name for name in ("flood", "scan", "guessing", "theft"))
    duration = random.gamma(4 + 7 * theft + 4 * guessing, 1.5).round(2)
    src_bytes = random.gamma(6 + 11 * theft - 3 * scan, 120).round()
    connections = random.poisson(random.gamma(5 + 15 * flood + 4 * scan, 4))
    flag = labels({"SF": 0.92, "S0": 0.04, "REJ": 0.04})
    flag[flood & (random.rand(n_rows) < 0.6)] = "S0"
    flag[scan & (random.rand(n_rows) < 0.6)] = "REJ"
    columns = {
        "duration": duration,
        "protocol": labels({"tcp": 0.7, "udp": 0.25, "icmp": 0.05}),
        "service": labels({"http": 0.4, "dns": 0.25, "smtp": 0.15, "ssh": 0.1, "ftp": 0.1}),
        "flag": flag,
        "src_bytes": src_bytes,
        "dst_bytes": random.gamma(3, 900, n_rows).round(),
        "src_packets": np.ceil(src_bytes / random.uniform(55, 65, n_rows)),
        "ttl": random.randint(32, 129, n_rows),
        "connections": connections,
        "window": 1024 * random.randint(1, 64, n_rows),
        "error_rate": random.beta(1.5 + 6 * scan + 1.5 * flood, 9).round(3),
        "jitter": random.gamma(2, 5, n_rows).round(2),
        "host_connections": connections + random.poisson(3, n_rows),
        "src_port": random.randint(1024, 65536, n_rows),
        "failed_logins": random.poisson(0.1 + 3.5 * guessing),
        "hour": random.randint(0, 24, n_rows),
        "duration_ms": (1000 * duration * random.uniform(0.95, 1.05, n_rows)).round(),
        "idle_time": random.uniform(0, 60, n_rows).round(1),
        "label": pd.Categorical.from_codes((kind != "normal").astype(int), pd.Index(["normal", "attack"])),
    }
    frame = pd.DataFrame(columns)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("number"), float))
    return Dataset(frame, "label", relation="synthetic-flows")
