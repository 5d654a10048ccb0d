package wekabridge;

import weka.clusterers.Canopy;
import weka.clusterers.Clusterer;
import weka.clusterers.DensityBasedClusterer;
import weka.clusterers.EM;
import weka.clusterers.FarthestFirst;
import weka.clusterers.MakeDensityBasedClusterer;
import weka.clusterers.SimpleKMeans;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.estimators.DiscreteEstimator;

/** What a clusterer says of whole tables, and of its clusters. */
public final class Clusters {
  private Clusters() {}

  /** Each row's cluster; -1 for noise, which Weka's clusterers signal with a bare Exception. */
  public static int[] assignments(Clusterer model, Instances data) throws Exception {
    int[] clusters = new int[data.size()];
    synchronized (model) {
      for (int row = 0; row < clusters.length; row++) {
        Models.stopIfInterrupted();
        try {
          clusters[row] = model.clusterInstance(data.get(row));
        } catch (Exception error) {
          if (error.getClass() != Exception.class) throw error;
          clusters[row] = -1;
        }
      }
    }
    return clusters;
  }

  /** Row after row, the share of each cluster. */
  public static double[] memberships(Clusterer model, Instances data) throws Exception {
    int width = model.numberOfClusters();
    double[] shares = new double[Math.multiplyExact(data.size(), width)];
    synchronized (model) {
      for (int row = 0; row < data.size(); row++) {
        Models.stopIfInterrupted();
        System.arraycopy(model.distributionForInstance(data.get(row)), 0, shares, row * width, width);
      }
    }
    return shares;
  }

  public static double[] logDensities(DensityBasedClusterer model, Instances data) throws Exception {
    double[] densities = new double[data.size()];
    synchronized (model) {
      for (int row = 0; row < densities.length; row++) densities[row] = model.logDensityForInstance(data.get(row));
    }
    return densities;
  }

  /** A row for each cluster, under this header; or null if the scheme has no centres. */
  public static Instances centres(Clusterer model, Instances header) throws Exception {
    if (model instanceof MakeDensityBasedClusterer) {
      return centres(((MakeDensityBasedClusterer) model).getClusterer(), header);
    }
    if (model instanceof EM) return meansAndModes((EM) model, header);
    Instances found =
        model instanceof SimpleKMeans ? ((SimpleKMeans) model).getClusterCentroids()
            : model instanceof FarthestFirst ? ((FarthestFirst) model).getClusterCentroids()
            : model instanceof Canopy ? ((Canopy) model).getCanopies() : null;
    if (found == null) return null;
    Instances centres = new Instances(header, 0);
    for (Instance centre : found) centres.add(new DenseInstance(1, centre.toDoubleArray()));
    return centres;
  }

  private static Instances meansAndModes(EM model, Instances header) throws Exception {
    Instances centres = new Instances(header, 0);
    Object[][] counts = Fields.of(model, "m_model");
    for (int cluster = 0; cluster < model.numberOfClusters(); cluster++) {
      double[] cells = new double[header.numAttributes()];
      for (int column = 0; column < cells.length; column++) {
        cells[column] =
            header.attribute(column).isNominal()
                ? mode((DiscreteEstimator) counts[cluster][column])
                : model.getClusterModelsNumericAtts()[cluster][column][0];
      }
      centres.add(new DenseInstance(1, cells));
    }
    return centres;
  }

  private static int mode(DiscreteEstimator counts) {
    int mode = 0;
    for (int label = 1; label < counts.getNumSymbols(); label++) {
      if (counts.getCount(label) > counts.getCount(mode)) mode = label;
    }
    return mode;
  }
}
