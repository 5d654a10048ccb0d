"""KDD Cup 99, and NSL-KDD, which is drawn from it and adds a difficulty score."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wekabridge.published.layout import Layout, nominal
from wekabridge.published.source import Download, File, Source, served

FEATURES = """
    duration protocol_type service flag src_bytes dst_bytes land wrong_fragment urgent hot num_failed_logins
    logged_in num_compromised root_shell su_attempted num_root num_file_creations num_shells num_access_files
    num_outbound_cmds is_host_login is_guest_login count srv_count serror_rate srv_serror_rate rerror_rate
    srv_rerror_rate same_srv_rate diff_srv_rate srv_diff_host_rate dst_host_count dst_host_srv_count
    dst_host_same_srv_rate dst_host_diff_srv_rate dst_host_same_src_port_rate dst_host_srv_diff_host_rate
    dst_host_serror_rate dst_host_srv_serror_rate dst_host_rerror_rate dst_host_srv_rerror_rate
"""

# Authors differ on httptunnel, worm and the two snmp attacks. All four count as R2L here.
FAMILIES = {
    "Normal": "normal",
    "DoS": "apache2, back, land, mailbomb, neptune, pod, processtable, smurf, teardrop, udpstorm",
    "Probe": "ipsweep, mscan, nmap, portsweep, saint, satan",
    "R2L": "ftp_write, guess_passwd, httptunnel, imap, multihop, named, phf, sendmail, snmpgetattack, "
    "snmpguess, spy, warezclient, warezmaster, worm, xlock, xsnoop",
    "U2R": "buffer_overflow, loadmodule, perl, ps, rootkit, sqlattack, xterm",
}

NSL_KDD = Layout(
    "NSL-KDD",
    attack="attack_name",
    target="class",
    families=FAMILIES,
    leaking=("attack_name", "difficulty"),
    types=nominal("protocol_type", "service", "flag", "attack_name"),
    columns=(*FEATURES.split(), "attack_name", "difficulty"),
)
KDD_99 = replace(NSL_KDD, title="KDD Cup 99")

_NSL = "https://raw.githubusercontent.com/Jehuty4949/NSL_KDD/27bbbdf5c5cccf9970b8b6037a0f19dc09c5a0a9"
_KDD = Download(
    "https://ndownloader.figshare.com/files/5976042",
    "kddcup.data_10_percent.gz",
    "8045aca0d84e70e622d1148d7df782496f6333bf6eb979a1b0837c42a9fd9561",
)
SOURCES = (
    Source(
        "nsl-kdd",
        NSL_KDD,
        (
            served(
                _NSL,
                "KDDTrain+.txt",
                "train",
                "1b86d2f957b33082081bba410fe129b475efebcc13c9014c3f447c8271aadf95",
            ),
            served(
                _NSL,
                "KDDTest+.txt",
                "test",
                "fa46b0935342616aa83b7c2578db355b6a7aaabbc492248172c7a1e8b7ab8f84",
            ),
        ),
        {"train": 125_973, "test": 22_544},
        'M. Tavallaee, E. Bagheri, W. Lu, A. A. Ghorbani, "A Detailed Analysis of the KDD CUP 99 Data Set", '
        "CISDA 2009. May be redistributed with this citation.",
    ),
    Source(
        "kdd99",
        KDD_99,
        (
            File(
                "kddcup.data_10_percent",
                "train",
                "f8c8267ebcd9c0ed1fd7d6277fe5bfff8732e9b7db8e61b873542b2a534b6f9a",
                _KDD,
            ),
            File("corrected", "test", "547dfb9c0f0dc1d9944219ec79e851191faebaeb8acbfa1cd171c418397052a4"),
        ),
        {"train": 494_021, "test": 311_029},
        'S. Stolfo, W. Fan, W. Lee, A. Prodromidis, P. Chan, "KDD Cup 1999 Data", UCI, doi:10.24432/C51C7N. CC BY 4.0.',
    ),
)


def recognise(names: Sequence[str], cells: Sequence[str]) -> Layout | None:
    if names:
        return _with_names(names, cells)
    if len(cells) not in (41, 42, 43) or cells[1] not in ("tcp", "udp", "icmp"):
        return None
    if len(cells) == 41:  # Rows to predict.
        return NSL_KDD
    return (KDD_99 if cells[41].endswith(".") else NSL_KDD) if cells[41][:1].isalpha() else None


def _with_names(names: Sequence[str], cells: Sequence[str]) -> Layout | None:
    """Copies with a header agree on nearly all the features' names, but not on those of the last two columns."""
    known = set(FEATURES.split()).intersection(map(str.lower, names))
    if len(known) < 35 or len(names) < 43 or len(cells) < len(names):
        return None
    attack, difficulty = names[-2:]
    # Some copies have numbers for labels.
    ends_in_score = cells[len(names) - 2][:1].isalpha() or re.search("diff|level|score|flag", difficulty.lower())
    if not (ends_in_score and cells[len(names) - 1][:1].isdigit()):
        return None
    return replace(NSL_KDD, attack=attack, leaking=(attack, difficulty), types=nominal(attack))
