"""python -m benchmarks [TOPIC...] [--small]: us beside our peers, as a Markdown table."""

import argparse
import importlib
import sys

TOPICS = ("cross_validation", "twins", "searches", "transfer", "csv_reading", "learners", "evaluation")


def row(comparison):
    ratio = comparison.peer_seconds / comparison.our_seconds
    target = (
        ""
        if comparison.target is None
        else f"{comparison.target:.3g}{'' if ratio >= comparison.target else ', missed'}"
    )
    same = {True: "yes", False: "NO", None: "-"}[comparison.same_answers]
    seconds = (f"{value:.3g}" for value in (comparison.our_seconds, comparison.peer_seconds))
    times = f"**{ratio:,.0f}**" if ratio >= 10 else f"**{ratio:.2f}**"
    return f"| {' | '.join([comparison.work, comparison.peer, *seconds, times, target, same])} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}; default: all")
    parser.add_argument("--small", action="store_true", help="tiny inputs, to check that the benchmarks run")
    arguments = parser.parse_args()
    if unknown := set(arguments.topics) - set(TOPICS):
        parser.error(f"there is no topic {min(unknown)}")
    print("| Work | Peer | Ours, s | Peer, s | Times faster | Target | Same answers |\n|---|---|--:|--:|--:|--:|---|")
    agreed = True
    for topic in arguments.topics or TOPICS:
        for comparison in importlib.import_module(f"benchmarks.{topic}").run(arguments.small):
            print(row(comparison), flush=True)
            agreed &= comparison.same_answers is not False
    return 0 if agreed else "Two sides that should agree gave different answers."


if __name__ == "__main__":
    sys.exit(main())
