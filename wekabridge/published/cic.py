"""CIC-IDS2017; and CSE-CIC-IDS2018 and CIC-DDoS2019, whose flows were measured by the same program."""

from collections.abc import Sequence
from dataclasses import replace

from wekabridge.published.layout import Layout, nominal
from wekabridge.published.source import Download, File, Source

FAMILIES = {
    "Normal": "BENIGN",
    "Bot": "Bot",
    "Brute Force": "FTP-Patator, SSH-Patator",
    "DDoS": "DDoS",
    "DoS": "DoS GoldenEye, DoS Hulk, DoS Slowhttptest, DoS slowloris",
    "Heartbleed": "Heartbleed",
    "Infiltration": "Infiltration",
    "PortScan": "PortScan",
    "Web Attack": "Web Attack - Brute Force, Web Attack - Sql Injection, Web Attack - XSS",
}

# Only the longer edition, GeneratedLabelledFlows, has the leaking columns.
CIC_IDS2017 = Layout(
    "CIC-IDS2017",
    attack="Label",
    target="Label",
    families=FAMILIES,
    leaking=("Flow ID", "Source IP", "Source Port", "Destination IP", "Timestamp"),
    types=nominal("Label", "Flow ID", "Source IP", "Destination IP", "Timestamp"),
)
# The program had shortened its names by then. Only one day's file has the addresses.
CIC_IDS2018 = replace(
    CIC_IDS2017,
    title="CSE-CIC-IDS2018",
    families={"Normal": "Benign"},
    leaking=("Flow ID", "Src IP", "Src Port", "Dst IP", "Timestamp"),
    types=nominal("Label", "Flow ID", "Src IP", "Dst IP", "Timestamp"),
    labelling="fine",
)
# SimillarHTTP is 0, or else an address on the web.
CIC_DDOS2019 = replace(
    CIC_IDS2017,
    title="CIC-DDoS2019",
    families={"Normal": "BENIGN"},
    leaking=("Unnamed: 0", *CIC_IDS2017.leaking),
    types={**CIC_IDS2017.types, **nominal("SimillarHTTP")},
    labelling="fine",
)

_CIC = Download(
    "https://huggingface.co/datasets/bencorn/CICIDS2017/resolve/811c007f08d693a8a8b4226c197c138391806ce6"
    "/csvs/MachineLearningCSV.zip",
    "MachineLearningCSV.zip",
    "c3f26274b36c837ccf28ffd2dbf4582941c30b3ee70a635c6e5b2f87c4727928",
)
_CIC_DAYS = (
    "Monday-WorkingHours",
    "Tuesday-WorkingHours",
    "Wednesday-workingHours",
    "Thursday-WorkingHours-Morning-WebAttacks",
    "Thursday-WorkingHours-Afternoon-Infilteration",
    "Friday-WorkingHours-Morning",
    "Friday-WorkingHours-Afternoon-PortScan",
    "Friday-WorkingHours-Afternoon-DDos",
)

SOURCES = (
    Source(
        "cic-ids2017",
        CIC_IDS2017,
        tuple(File(f"{day}.pcap_ISCX.csv", "train", download=_CIC) for day in _CIC_DAYS),
        {"train": 2_830_743},
        'I. Sharafaldin, A. Habibi Lashkari, A. A. Ghorbani, "Toward Generating a New Intrusion Detection '
        'Dataset and Intrusion Traffic Characterization", ICISSP 2018.',
        stand_in="cic_ids2017_multiclass.csv",
    ),
)


def recognise(names: Sequence[str], cells: Sequence[str]) -> Layout | None:
    if {"Dst Port", "Timestamp", "Flow Duration", "Tot Fwd Pkts", "Label"} <= set(names):
        return CIC_IDS2018
    if not {"Flow Duration", "Total Fwd Packets", "Init_Win_bytes_forward", "Label"} <= set(names):
        return None
    return CIC_DDOS2019 if "SimillarHTTP" in names else CIC_IDS2017
