"""`wekabridge cluster`: the Explorer's Cluster tab."""

from pathlib import Path
from typing import Annotated

from typer import Option

from wekabridge.cli.options import DataFiles, Drop, Force, Json, Seed, TestFile
from wekabridge.cli.output import print_json, print_reading_notes
from wekabridge.cli.reading import Reading, with_reading_options

Scheme = Annotated[str, Option("--scheme", metavar="SCHEME", help='A clusterer and its options, as "EM -N 3".')]
Classes = Annotated[
    str | None,
    Option("--target", metavar="COLUMN", help="Keep this column from the clusterer, and match the clusters with it."),
]
Folds = Annotated[int | None, Option(metavar="N", min=2, help="Also cross-validate the log-likelihood.")]
Save = Annotated[Path | None, Option(metavar="FILE", help="Write the clusterer as a .model file.")]
Out = Annotated[Path | None, Option("--out", "-o", metavar="FILE", help="Write the tested rows with their clusters.")]


@with_reading_options
def cluster(
    data: DataFiles,
    scheme: Scheme = "SimpleKMeans",
    target: Classes = None,
    test: TestFile = None,
    drop: Drop = None,
    folds: Folds = None,
    seed: Seed = 1,
    save: Save = None,
    out: Out = None,
    force: Force = False,
    as_json: Json = False,
    *,
    reading: Reading,
) -> None:
    """Cluster the rows by all their columns, but for --target and --drop. Print the model and its evaluation."""
    from wekabridge import io
    from wekabridge.data import require_columns
    from wekabridge.io.formats import require_known
    from wekabridge.learners import WekaClusterer

    sources = [data, [test]] if test else [data]
    io.require_writable([save, out], [*data, test], force)
    if out:
        require_known(out)
    tables = io.read_together(sources, target=target, **reading.keywords([file for each in sources for file in each]))
    print_reading_notes(*tables)
    model = WekaClusterer(scheme)
    train, tested = tables[0], tables[-1]
    require_columns(drop or (), train.frame.columns)
    features = train.frame.drop(columns=[*(drop or ()), *([target] if target else [])])
    held_out = model.cross_validate(features, folds, seed, train.weights) if folds else None
    result = model.fit(features, sample_weight=train.weights).evaluate(tested.frame, tested.y if target else None)
    if save:
        model.save(save)
    if out:
        io.write(result.added_to(tested), out)
    if as_json:
        print_json({"scheme": model.to_scheme(), **result.to_dict(), "cross_validated_log_likelihood": held_out})
        return
    print(f"Scheme: {model.to_scheme()}", model.model_text(), sep="\n")
    print(f"=== Clustering of the {'test' if test else 'training'} rows ===\n\n{result}")
    if held_out is not None:
        print(f"{folds} fold CV Log Likelihood: {held_out:.4f}")
