"""A result's figures under the names that the papers use."""

from wekabridge.evaluation import Result, metrics


def overall(result: Result) -> dict[str, float]:
    """Figures over all classes, weighted by class size."""
    confusion = result.confusion.to_numpy()
    return {
        "accuracy": result.accuracy,
        "error rate": 1 - result.accuracy,
        "precision": float(metrics.weighted_precision(confusion)),
        "recall": float(metrics.weighted_recall(confusion)),
        "F1": float(metrics.weighted_f1(confusion)),
        "MCC": result.mcc,
        "training seconds": result.train_seconds,
    }


def detection(result: Result, normal: str) -> dict[str, float]:
    """Figures for attack against normal, in which one attack taken for another counts as detected."""
    attacks = [at for at, label in enumerate(result.labels) if label != normal]
    (tn, fp), (fn, tp) = metrics.one_against_rest(result.confusion.to_numpy(), attacks)
    rates = {str(name).replace("_", " "): rate for name, rate in result.detection(normal=normal).items()}
    synonyms = {
        "sensitivity": rates["detection rate"],
        "recall": rates["detection rate"],
        "F-measure": rates["f1"],
    }
    return (
        rates
        | synonyms
        | {
            "TP": tp,
            "TN": tn,
            "FP": fp,
            "FN": fn,
            "accuracy": result.accuracy,
            "error rate": 1 - result.accuracy,
        }
    )
