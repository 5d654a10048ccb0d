"""UNSW-NB15: its training and test partition, and the four raw files that it was drawn from."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wekabridge.published.layout import Layout, nominal
from wekabridge.published.source import Source, served

# The four raw files have no header.
RAW_COLUMNS = """
    srcip sport dstip dsport proto state dur sbytes dbytes sttl dttl sloss dloss service sload dload spkts
    dpkts swin dwin stcpb dtcpb smeansz dmeansz trans_depth res_bdy_len sjit djit stime ltime sintpkt dintpkt
    tcprtt synack ackdat is_sm_ips_ports ct_state_ttl ct_flw_http_mthd is_ftp_login ct_ftp_cmd ct_srv_src
    ct_srv_dst ct_dst_ltm ct_src_ltm ct_src_dport_ltm ct_dst_sport_ltm ct_dst_src_ltm attack_cat label
"""

FAMILIES = {
    "Normal": "Normal",
    "Analysis": "Analysis",
    "Backdoor": "Backdoor, Backdoors",
    "DoS": "DoS",
    "Exploits": "Exploits",
    "Fuzzers": "Fuzzers",
    "Generic": "Generic",
    "Reconnaissance": "Reconnaissance",
    "Shellcode": "Shellcode",
    "Worms": "Worms",
}

UNSW_NB15 = Layout(
    "UNSW-NB15",
    attack="attack_cat",
    target="label",
    families=FAMILIES,
    leaking=("id", "attack_cat", "label"),
    types=nominal("proto", "service", "state", "attack_cat"),
)
# All attacks came from four addresses, at known times. Some ports are written in hexadecimal.
RAW = replace(
    UNSW_NB15,
    leaking=("srcip", "sport", "dstip", "stime", "ltime", "attack_cat", "label"),
    types={**UNSW_NB15.types, **nominal("srcip", "dstip"), "sport": "numeric", "dsport": "numeric"},
    columns=tuple(RAW_COLUMNS.split()),
    blank_is_normal=True,
    other_names={
        "smean": "smeansz",
        "dmean": "dmeansz",
        "response_body_len": "res_bdy_len",
        "sinpkt": "sintpkt",
        "dinpkt": "dintpkt",
    },
    derived={"rate": lambda rows: ((rows["spkts"] + rows["dpkts"] - 1) / rows["dur"]).mask(rows["dur"] == 0, 0)},
)

_UNSW = "https://huggingface.co/datasets/Mouwiya/UNSW-NB15-small/resolve/6f5f54594dfc80c84264aec4c7cc3d9b162f1e2f"
SOURCES = (
    Source(
        "unsw-nb15",
        UNSW_NB15,
        (
            served(
                _UNSW,
                "UNSW_NB15_training-set.csv",
                "train",
                "bec7dd5ec88dc2a0ccc7a07879d338395ed7421750f675fd0339e07dfe0648fa",
            ),
            served(
                _UNSW,
                "UNSW_NB15_testing-set.csv",
                "test",
                "734fe6642edf758f7c94d7d9149426b49d202fe8e7bf0bef47392489c3c0a559",
            ),
        ),
        {"train": 175_341, "test": 82_332},
        'N. Moustafa, J. Slay, "UNSW-NB15: a comprehensive data set for network intrusion detection '
        'systems", MilCIS 2015. Free for academic research; '
        "commercial use needs the authors' agreement.",
    ),
)


def recognise(names: Sequence[str], cells: Sequence[str]) -> Layout | None:
    if names:
        return UNSW_NB15 if {"dur", "sttl", "ct_state_ttl", "attack_cat", "label"} <= set(names) else None
    # Rows to predict lack the last two columns.
    is_raw = len(cells) in (47, 49) and all(re.fullmatch(r"\d+(\.\d+){3}", cells[at]) for at in (0, 2))
    return RAW if is_raw else None
