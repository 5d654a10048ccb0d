package wekabridge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/** Bulk copies between flat arrays and Instances, so that Python never crosses the bridge per cell. */
public final class Transfer {
  private Transfer() {}

  /** Adds numeric attributes. */
  public static void declareNumeric(ArrayList<Attribute> attributes, String[] names) {
    for (String name : names) attributes.add(new Attribute(name));
  }

  public static Attribute attribute(String name, String kind, String[] values) {
    if (kind.equals("nominal")) return new Attribute(name, Arrays.asList(values));
    if (kind.equals("date")) return Dates.inUtc(new Attribute(name, values[0]));
    if (kind.equals("numeric")) return new Attribute(name);
    Attribute attribute = new Attribute(name, (List<String>) null);
    for (String value : values) attribute.addStringValue(value);
    return attribute;
  }

  /** The name and the kind of each attribute, in turn. */
  public static String[] declarations(Instances data) {
    String[] texts = new String[2 * data.numAttributes()];
    for (int column = 0; column < data.numAttributes(); column++) {
      texts[2 * column] = data.attribute(column).name();
      texts[2 * column + 1] = Attribute.typeToString(data.attribute(column));
    }
    return texts;
  }

  public static double[] attributeWeights(Instances data) {
    double[] weights = new double[data.numAttributes()];
    Arrays.setAll(weights, column -> data.attribute(column).weight());
    return weights;
  }

  public static String[] values(Attribute attribute) {
    String[] values = new String[attribute.numValues()];
    Arrays.setAll(values, attribute::value);
    return values;
  }

  public static void append(Instances data, double[] cells, double[] weights) {
    int width = data.numAttributes();
    for (int row = 0; row < weights.length; row++) {
      data.add(new DenseInstance(weights[row], Arrays.copyOfRange(cells, row * width, (row + 1) * width)));
    }
  }

  public static void appendSparse(Instances data, int[] starts, int[] columns, double[] cells, double[] weights) {
    for (int row = 0; row < weights.length; row++) {
      double[] stored = Arrays.copyOfRange(cells, starts[row], starts[row + 1]);
      int[] positions = Arrays.copyOfRange(columns, starts[row], starts[row + 1]);
      data.add(new SparseInstance(weights[row], stored, positions, data.numAttributes()));
    }
  }

  /** The cells of some rows, column after column. */
  public static double[] columns(Instances data, int from, int to) {
    int width = data.numAttributes();
    int height = to - from;
    double[] cells = new double[height * width];
    for (int row = 0; row < height; row++) {
      Instance instance = data.get(from + row);
      for (int at = 0; at < instance.numValues(); at++) {
        cells[instance.index(at) * height + row] = instance.valueSparse(at);
      }
    }
    return cells;
  }

  public static double[] weights(Instances data) {
    return data.stream().mapToDouble(Instance::weight).toArray();
  }

  public static boolean isSparse(Instances data) {
    return data.stream().anyMatch(row -> row instanceof SparseInstance);
  }

  public static int[] storedCounts(Instances data) {
    return data.stream().mapToInt(Instance::numValues).toArray();
  }

  public static int[] storedColumns(Instances data) {
    int[] columns = new int[Arrays.stream(storedCounts(data)).sum()];
    int next = 0;
    for (Instance row : data) {
      for (int at = 0; at < row.numValues(); at++) columns[next++] = row.index(at);
    }
    return columns;
  }

  public static double[] storedCells(Instances data) {
    double[] cells = new double[Arrays.stream(storedCounts(data)).sum()];
    int next = 0;
    for (Instance row : data) {
      for (int at = 0; at < row.numValues(); at++) cells[next++] = row.valueSparse(at);
    }
    return cells;
  }
}
