"""The four public sets: their files, addresses, checksums and credits."""

from dataclasses import dataclass

from wekabridge.errors import SettingError
from wekabridge.io import layouts

SPLITS = ("train", "test", "all")


@dataclass(frozen=True)
class Download:
    """An address, and the name and SHA-256 of what it serves."""

    url: str
    name: str
    sha256: str


@dataclass(frozen=True)
class File:
    """A published file. `sha256` is that of its uncompressed content."""

    name: str
    split: str
    sha256: str | None = None
    download: Download | None = None


@dataclass(frozen=True)
class Source:
    """A published set. `stand_in` names a sample that serves when none of its files is at hand."""

    name: str
    layout: layouts.Layout
    files: tuple[File, ...]
    rows: dict[str, int]
    credit: str
    stand_in: str | None = None

    def files_of(self, split: str) -> list[File]:
        if split not in SPLITS:
            raise SettingError(f"split is {split!r}; it must be one of {', '.join(SPLITS)}.")
        chosen = [file for file in self.files if split in (file.split, "all")]
        if not chosen:
            raise SettingError(f"{self.layout.title} has no {split} file. Load split='all' and hold out rows.")
        return chosen


def _served(folder: str, name: str, split: str, sha256: str) -> File:
    return File(name, split, sha256, Download(f"{folder}/{name.replace('+', '%2B')}", name, sha256))


_NSL = "https://raw.githubusercontent.com/defcom17/NSL_KDD/27bbbdf5c5cccf9970b8b6037a0f19dc09c5a0a9"
_UNSW = "https://huggingface.co/datasets/Mouwiya/UNSW-NB15-small/resolve/6f5f54594dfc80c84264aec4c7cc3d9b162f1e2f"
_KDD = Download(
    "https://ndownloader.figshare.com/files/5976042",
    "kddcup.data_10_percent.gz",
    "8045aca0d84e70e622d1148d7df782496f6333bf6eb979a1b0837c42a9fd9561",
)
_CIC = Download(
    "https://huggingface.co/datasets/bencorn/CICIDS2017/resolve/main/csvs/MachineLearningCSV.zip",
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
        "nsl-kdd",
        layouts.NSL_KDD,
        (
            _served(
                _NSL,
                "KDDTrain+.txt",
                "train",
                "1b86d2f957b33082081bba410fe129b475efebcc13c9014c3f447c8271aadf95",
            ),
            _served(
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
        layouts.KDD_99,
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
    Source(
        "unsw-nb15",
        layouts.UNSW_NB15,
        (
            _served(
                _UNSW,
                "UNSW_NB15_training-set.csv",
                "train",
                "bec7dd5ec88dc2a0ccc7a07879d338395ed7421750f675fd0339e07dfe0648fa",
            ),
            _served(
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
    Source(
        "cic-ids2017",
        layouts.CIC_IDS2017,
        tuple(File(f"{day}.pcap_ISCX.csv", "train", download=_CIC) for day in _CIC_DAYS),
        {"train": 2_830_743},
        'I. Sharafaldin, A. Habibi Lashkari, A. A. Ghorbani, "Toward Generating a New Intrusion Detection '
        'Dataset and Intrusion Traffic Characterization", ICISSP 2018.',
        stand_in="cic_ids2017_multiclass.csv",
    ),
)


def simplified(name: str) -> str:
    """A name without case or punctuation, so that NSL_KDD is nsl-kdd."""
    return "".join(filter(str.isalnum, name.lower()))


def source_named(name: str) -> Source:
    for source in SOURCES:
        if simplified(name) == simplified(source.name):
            return source
    raise SettingError(f"There is no data set {name!r}. Choose from {', '.join(s.name for s in SOURCES)}.")
