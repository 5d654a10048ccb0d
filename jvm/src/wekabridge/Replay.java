package wekabridge;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import weka.classifiers.CostMatrix;
import weka.classifiers.evaluation.Evaluation;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** Weka's Evaluation, fed in bulk with predictions that were made on other threads or outside Weka. */
public final class Replay extends Evaluation {
  private static final long serialVersionUID = 1L;

  private final Map<Integer, double[]> areas = new HashMap<>();

  /** {@code costs} is actual by predicted, row after row, or empty for none. */
  public Replay(Instances header, double[] costs) throws Exception {
    super(header, costs.length == 0 ? null : matrix(costs, header.numClasses()));
  }

  /** Count test rows, each with its distribution and the class that its learner decided on. */
  public void record(Instances test, double[] distributions, double[] decisions) throws Exception {
    for (int at = 0; at < test.size(); at++) {
      Instance row = test.get(at);
      double[] distribution = Arrays.copyOfRange(distributions, at * m_NumClasses, (at + 1) * m_NumClasses);
      double likeliest = evaluationForSingleInstance(distribution, row, false);
      boolean counted = !row.classIsMissing() && !Utils.isMissingValue(likeliest);
      // Weka assumes the likeliest class; a learner with its own threshold or tie rule may choose another.
      if (m_ClassIsNominal && counted && !Utils.isMissingValue(decisions[at]) && decisions[at] != likeliest) {
        count((int) row.classValue(), (int) likeliest, -row.weight());
        count((int) row.classValue(), (int) decisions[at], row.weight());
      }
    }
  }

  /** Areas are given, since Weka would sort all predictions anew for each one that it prints. */
  public void setAreas(int label, double roc, double prc) {
    areas.put(label, new double[] {roc, prc});
  }

  @Override
  public double areaUnderROC(int label) {
    return areas.get(label)[0];
  }

  @Override
  public double areaUnderPRC(int label) {
    return areas.get(label)[1];
  }

  private void count(int actual, int predicted, double weight) throws Exception {
    m_ConfusionMatrix[actual][predicted] += weight;
    if (actual == predicted) m_Correct += weight;
    else m_Incorrect += weight;
    if (m_CostMatrix != null) m_TotalCost += weight * m_CostMatrix.getElement(actual, predicted);
  }

  private static CostMatrix matrix(double[] costs, int size) {
    CostMatrix matrix = new CostMatrix(size);
    for (int at = 0; at < costs.length; at++) matrix.setElement(at / size, at % size, costs[at]);
    return matrix;
  }
}
