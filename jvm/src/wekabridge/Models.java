package wekabridge;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.Classifier;
import weka.classifiers.UpdateableBatchProcessor;
import weka.classifiers.UpdateableClassifier;
import weka.clusterers.UpdateableClusterer;
import weka.core.BatchPredictor;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.CapabilitiesHandler;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SerializedObject;

/**
 * Loops over rows, so that Python crosses the bridge once for a table. Weka's models keep working
 * state while they predict, so whatever reads or changes one holds its monitor.
 */
public final class Models {
  private Models() {}

  /** Row after row, the share of each class; for a numeric class, the predicted value. */
  public static double[] distributions(Classifier model, Instances data) throws Exception {
    int width = data.numClasses();
    double[] shares = new double[Math.multiplyExact(data.size(), width)];
    synchronized (model) {
      double[][] batch = inOneBatch(model, data);
      for (int row = 0; row < data.size(); row++) {
        stopIfInterrupted();
        double[] share = batch != null ? batch[row] : model.distributionForInstance(unlabelled(data.get(row)));
        System.arraycopy(share, 0, shares, row * width, width);
      }
    }
    return shares;
  }

  /** Finishing a batch may prune the model, so it is done to a copy, which is then what is returned. */
  public static Object update(UpdateableClassifier model, Instances data) throws Exception {
    synchronized (model) {
      for (Instance row : data) {
        stopIfInterrupted();
        model.updateClassifier(row);
      }
    }
    if (!(model instanceof UpdateableBatchProcessor)) return model;
    UpdateableBatchProcessor finished = (UpdateableBatchProcessor) copy(model);
    finished.batchFinished();
    return finished;
  }

  /** Finishing can't be undone, so it is done to a copy, which is returned. */
  public static Object updateClusterer(UpdateableClusterer model, Instances data) throws Exception {
    synchronized (model) {
      for (Instance row : data) {
        stopIfInterrupted();
        model.updateClusterer(row);
      }
    }
    UpdateableClusterer finished = (UpdateableClusterer) copy(model);
    finished.updateFinished();
    return finished;
  }

  public static Object copy(Object model) throws Exception {
    SerializedObject snapshot;
    synchronized (model) {
      snapshot = new SerializedObject(model);
    }
    return snapshot.getObject();
  }

  public static String text(Object model) {
    synchronized (model) {
      return model.toString();
    }
  }

  /** A meta scheme may take a numeric class once it has another member than its default. */
  public static String[] classKinds(Classifier scheme) {
    Capabilities can = scheme.getCapabilities();
    List<String> kinds = new ArrayList<>();
    if (can.handles(Capability.NOMINAL_CLASS) || can.handles(Capability.BINARY_CLASS)) kinds.add("nominal");
    if (can.handles(Capability.NUMERIC_CLASS) || can.hasDependency(Capability.NUMERIC_CLASS)) kinds.add("numeric");
    return kinds.toArray(new String[0]);
  }

  /** The positions of the attributes whose type the scheme can't take. */
  public static int[] unfitAttributes(Object scheme, Instances data) {
    if (!(scheme instanceof CapabilitiesHandler)) return new int[0];
    Capabilities capabilities = ((CapabilitiesHandler) scheme).getCapabilities();
    return IntStream.range(0, data.numAttributes())
        .filter(at -> !capabilities.test(data.attribute(at), at == data.classIndex()))
        .toArray();
  }

  private static double[][] inOneBatch(Classifier model, Instances data) throws Exception {
    if (!(model instanceof BatchPredictor) || data.isEmpty()) return null;
    BatchPredictor predictor = (BatchPredictor) model;
    if (!predictor.implementsMoreEfficientBatchPrediction()) return null;
    Instances rows = new Instances(data, data.size());
    for (Instance row : data) rows.add(unlabelled(row));
    return predictor.distributionsForInstances(rows);
  }

  /** A model never sees the label that it is asked for. */
  private static Instance unlabelled(Instance row) {
    if (row.classIsMissing()) return row;
    Instance copy = (Instance) row.copy();
    copy.setClassMissing();
    return copy;
  }

  static void stopIfInterrupted() throws InterruptedException {
    if (Thread.interrupted()) throw new InterruptedException();
  }
}
