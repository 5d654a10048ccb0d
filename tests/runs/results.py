import json

SMALL = ("--method", "goa-knn", "--max-evaluations", "60", "--folds", "3")


def result_of(folder):
    return json.loads((folder / "result.json").read_text(encoding="utf-8"))


def numbers(value):
    """A result without what may differ between two runs: times, and how the command was typed."""
    if isinstance(value, dict):
        varying = ("command", "model.model", "path")
        return {key: numbers(item) for key, item in value.items() if key not in varying and "seconds" not in key}
    return list(map(numbers, value)) if isinstance(value, list) else value
