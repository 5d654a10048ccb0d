"""Synthetic files in the layouts of the four public sets. Each class has its own means, among much noise."""

import numpy as np
import pandas as pd

from wekabridge.published import kdd, unsw_nb15

KDD_ATTACKS = ["normal", "normal", "neptune", "satan", "imap", "rootkit"]
CIC_COLUMNS = ["Flow Duration", "Total Fwd Packets", "Init_Win_bytes_forward"]


def rows(columns, labels, count, seed):
    random = np.random.RandomState(0)  # Its streams never change.
    kinds, means = list(dict.fromkeys(labels)), random.rand(len(labels), len(columns)) * (np.arange(len(columns)) < 8)
    random.seed(seed)
    classes = random.choice(labels, count)
    values = 3 * means[[kinds.index(each) for each in classes]] + random.exponential(size=(count, len(columns)))
    return pd.DataFrame(values.round(2), columns=columns), classes, random


def write_kdd(path, seed, *, has_difficulty):
    frame, attacks, random = rows(kdd.FEATURES.split(), KDD_ATTACKS, 300, seed)
    for name, labels in {"protocol_type": ["tcp", "udp"], "service": ["http", "ftp"], "flag": ["SF", "S0"]}.items():
        frame[name] = random.choice(labels, len(frame))
    last = {"attack": attacks, "difficulty": random.randint(22, size=len(frame))}
    frame.assign(**last if has_difficulty else {"attack": np.char.add(attacks, ".")}).to_csv(
        path, header=False, index=False
    )


def write_all(folder):
    write_kdd(folder / "KDDTrain+.txt", 1, has_difficulty=True)
    write_kdd(folder / "KDDTest+.txt", 2, has_difficulty=True)
    write_kdd(folder / "kddcup.data_10_percent", 3, has_difficulty=False)

    columns = ["dur", "sttl", "ct_state_ttl", *"abcdefg"]
    frame, families, random = rows(columns, ["Normal"] * 6 + list(unsw_nb15.FAMILIES), 400, 4)
    frame = frame.assign(
        proto=random.choice(["tcp", "udp"], 400), attack_cat=families, label=1 * (families != "Normal")
    )
    frame.set_axis(frame.index + 1).to_csv(folder / "UNSW_NB15_testing-set.csv", index_label="id")

    frame, labels, _ = rows([*CIC_COLUMNS, *"abcdefg"], ["BENIGN", "DDoS", "PortScan"], 300, 5)
    frame.assign(Label=labels).to_csv(folder / "cic_ids2017_multiclass.csv", index=False)
