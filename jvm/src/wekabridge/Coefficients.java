package wekabridge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.functions.LinearRegression;
import weka.classifiers.functions.Logistic;
import weka.classifiers.functions.SGD;
import weka.classifiers.functions.SMO;
import weka.core.Instances;

/** The weights that a linear model prints, on its own inputs. With two classes, positive ones favour the second. */
public final class Coefficients {
  private final String[] names;
  private final List<double[]> rows = new ArrayList<>();

  private Coefficients(String[] names) {
    this.names = names;
  }

  public String[] names() {
    return names;
  }

  public double[][] rows() {
    return rows.toArray(new double[0][]);
  }

  /** Null if the model is not linear. */
  public static Coefficients of(Object model) throws ReflectiveOperationException {
    if (model instanceof LinearRegression) {
      return ofOneRow(Fields.of(model, "m_TransformedData"), ((LinearRegression) model).coefficients());
    }
    if (model instanceof SGD) return ofOneRow(Fields.of(model, "m_data"), ((SGD) model).getWeights());
    if (model instanceof Logistic) return ofLogistic((Logistic) model);
    if (model instanceof ExtendedSMO) return ofMachines(((ExtendedSMO) model).machines());
    return model instanceof SMO ? ofMachines(List.of((SMO) model)) : null;
  }

  private static Coefficients ofOneRow(Instances inputs, double[] weights) {
    if (inputs == null) return null;
    Coefficients found = new Coefficients(namesOf(inputs));
    found.rows.add(Arrays.copyOf(weights, inputs.numAttributes()));
    return found;
  }

  /** Weka has a column for each class but the last, against the last, under a row of intercepts. */
  private static Coefficients ofLogistic(Logistic model) throws ReflectiveOperationException {
    Instances inputs = Fields.of(model, "m_structure");
    Coefficients found = new Coefficients(namesOf(inputs));
    boolean binary = inputs.numClasses() == 2;
    for (int label = 0; label < (binary ? 1 : inputs.numClasses()); label++) {
      double[] row = new double[inputs.numAttributes()];
      for (int column = 0, at = 1; column < row.length && label < inputs.numClasses() - 1; column++) {
        if (column != inputs.classIndex()) row[column] = model.coefficients()[at++][label] * (binary ? -1 : 1);
      }
      found.rows.add(row);
    }
    return found;
  }

  private static Coefficients ofMachines(List<? extends SMO> models) throws ReflectiveOperationException {
    Coefficients found = null;
    for (SMO model : models) {
      Object[][] pairs = Fields.of(model, "m_classifiers");
      for (Object machine : Arrays.stream(pairs).flatMap(Arrays::stream).toArray()) {
        double[] weights = machine == null ? null : Fields.of(machine, "m_sparseWeights");
        if (weights == null) continue;
        if (found == null) found = new Coefficients(namesOf(Fields.of(machine, "m_data")));
        int[] columns = Fields.of(machine, "m_sparseIndices");
        double[] row = new double[found.names.length];
        for (int at = 0; at < columns.length; at++) row[columns[at]] = weights[at];
        found.rows.add(row);
      }
    }
    return found;
  }

  private static String[] namesOf(Instances inputs) {
    String[] names = new String[inputs.numAttributes()];
    Arrays.setAll(names, column -> inputs.attribute(column).name());
    return names;
  }
}
