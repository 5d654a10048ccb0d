package wekabridge;

import java.util.Arrays;
import weka.classifiers.meta.Bagging;
import weka.classifiers.meta.RandomCommittee;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.REPTree;
import weka.classifiers.trees.RandomTree;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.Distribution;
import weka.core.ContingencyTables;
import weka.core.Instances;
import weka.core.Utils;

/**
 * How much each attribute's splits lower a tree's impurity, worked out from what its leaves hold. A node's totals
 * are the weight of each class; for a numeric class, its weight and the weighted sum of its values.
 */
public final class Importances {
  private final boolean numeric;
  private final double[] decreases;

  private Importances(Instances header) {
    numeric = !header.classAttribute().isNominal();
    decreases = new double[header.numAttributes()];
  }

  /** By attribute, shares that sum to 1 if there is any split; null if the model is not made of such trees. */
  public static double[] of(Object model, Instances header) throws ReflectiveOperationException {
    Importances found = new Importances(header);
    if (model instanceof J48) {
      found.visit(Fields.<ClassifierTree>of(model, "m_root"));
    } else if (model instanceof RandomTree || model instanceof REPTree) {
      Object root = Fields.of(model, "m_Tree");
      if (root != null) found.visit(root, model instanceof REPTree);
    } else if (model instanceof Bagging || model instanceof RandomCommittee) {
      for (Object member : Fields.<Object[]>of(model, "m_Classifiers")) {
        double[] shares = of(member, header);
        if (shares == null) return null;
        Arrays.setAll(found.decreases, column -> found.decreases[column] + shares[column]);
      }
    } else {
      return null;
    }
    if (Utils.sum(found.decreases) > 0) Utils.normalize(found.decreases);
    return found.decreases;
  }

  private double[] visit(ClassifierTree node) throws ReflectiveOperationException {
    if (node.isLeaf()) {
      Distribution rows = node.getLocalModel().distribution();
      double[] totals = new double[rows.numClasses()];
      Arrays.setAll(totals, rows::perClass);
      return totals;
    }
    double[][] branches = new double[node.getSons().length][];
    for (int at = 0; at < branches.length; at++) branches[at] = visit(node.getSons()[at]);
    return split(Fields.<Integer>of(node.getLocalModel(), "m_attIndex"), branches);
  }

  /** The nodes of REPTree and RandomTree are alike, but for where they keep their totals. */
  private double[] visit(Object node, boolean isRep) throws ReflectiveOperationException {
    int column = Fields.<Integer>of(node, "m_Attribute");
    if (column < 0) {
      double[] prediction = Fields.of(node, isRep ? "m_ClassProbs" : "m_ClassDistribution");
      double[] counts = Fields.of(node, "m_Distribution");
      if (prediction == null) return new double[0];
      return numeric ? new double[] {counts[1], counts[1] * prediction[0]} : isRep ? counts : prediction;
    }
    Object[] successors = Fields.of(node, "m_Successors");
    double[][] branches = new double[successors.length][];
    for (int at = 0; at < branches.length; at++) branches[at] = visit(successors[at], isRep);
    return split(column, branches);
  }

  private double[] split(int column, double[][] branches) {
    double[] totals = new double[Arrays.stream(branches).mapToInt(branch -> branch.length).max().orElse(0)];
    double after = 0;
    for (double[] branch : branches) {
      for (int at = 0; at < branch.length; at++) totals[at] += branch[at];
      after += impurity(branch);
    }
    decreases[column] += Math.max(0, impurity(totals) - after);
    return totals;
  }

  /** Weighted entropy; or the squared error, less the sum of squares, which no split changes. */
  private double impurity(double[] totals) {
    if (!numeric) return Utils.sum(totals) * ContingencyTables.entropy(totals);
    return totals.length == 0 || totals[0] == 0 ? 0 : -totals[1] * totals[1] / totals[0];
  }
}
