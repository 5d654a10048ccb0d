"""The Experimenter's Analyse tab, and its saved setups."""

from wekabridge.bridge import model_files
from wekabridge.bridge.backend import java_class
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.transfer import instances_of
from wekabridge.data import Dataset

# What a setup is made of, beside its schemes. None of these does anything when it is read.
_SETUP_CLASSES = (
    *(
        f"weka.experiment.{name}"
        for name in (
            "Experiment", "PropertyNode", "CSVResultListener", "InstancesResultListener",
            "CrossValidationResultProducer", "RandomSplitResultProducer", "ClassifierSplitEvaluator",
            "RegressionSplitEvaluator",
        )
    ),
    "javax.swing.AbstractListModel", "javax.swing.DefaultListModel", "javax.swing.event.EventListenerList",
)  # fmt: skip


@java_call
def analysis_text(results: Dataset, column: str, baseline: int, significance: float) -> str:
    """Weka's table of the corrected t-test. The first six columns are the data set, run, fold and scheme's keys."""
    tester, columns = java_class("weka.experiment.PairedCorrectedTTester")(), java_class("weka.core.Range")
    tester.setInstances(instances_of(results))
    tester.setDatasetKeyColumns(columns("1"))
    tester.setRunColumn(1)
    tester.setFoldColumn(2)
    tester.setResultsetKeyColumns(columns("4-6"))
    tester.setSignificanceLevel(float(significance))
    return str(tester.multiResultsetFull(baseline, list(results.frame.columns).index(column)))


@java_call
def setup_as_xml(content: bytes) -> str:
    """An .exp file as the Experimenter would have saved it in XML."""
    setup = model_files.read_object(content, "weka.experiment.Experiment", "an experiment", _SETUP_CLASSES)
    return str(java_class("weka.experiment.xml.XMLExperiment")().toXML(setup).toString())
