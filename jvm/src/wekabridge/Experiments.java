package wekabridge;

import java.io.ObjectStreamClass;
import java.util.Collections;
import weka.core.AdditionalMeasureProducer;
import weka.experiment.PairedStats;
import weka.experiment.PairedStatsCorrected;

/** What the Experimenter knows but keeps in fields and enumerations, which the bridge doesn't cross. */
public final class Experiments {
  private Experiments() {}

  /** The corrected paired t-test's p-value, and 1, -1 or 0 as x is significantly higher, lower or neither. */
  public static double[] correctedTest(double[] x, double[] y, double testTrainRatio, double significance) {
    PairedStats stats = new PairedStatsCorrected(significance, testTrainRatio);
    stats.add(x, y);
    stats.calculateDerived();
    return new double[] {stats.differencesProbability, stats.differencesSignificance};
  }

  public static String[] measureNames(Object model) {
    if (!(model instanceof AdditionalMeasureProducer)) return new String[0];
    return Collections.list(((AdditionalMeasureProducer) model).enumerateMeasures()).toArray(new String[0]);
  }

  /** Ensembles list measures that they have only under some options. */
  public static double measure(Object model, String name) {
    try {
      return ((AdditionalMeasureProducer) model).getMeasure(name);
    } catch (RuntimeException unavailable) {
      return Double.NaN;
    }
  }

  public static String versionId(Object scheme) {
    return Long.toString(ObjectStreamClass.lookup(scheme.getClass()).getSerialVersionUID());
  }
}
