package wekabridge;

import java.util.Arrays;
import java.util.List;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/** Bulk copies between flat arrays and Instances, so that Python never crosses the bridge per cell. */
public final class Transfer {
  private Transfer() {}

  public static Attribute attribute(String name, String kind, String[] values) {
    if (kind.equals("nominal")) return new Attribute(name, Arrays.asList(values));
    if (!kind.equals("string")) return new Attribute(name);
    Attribute attribute = new Attribute(name, (List<String>) null);
    for (String value : values) attribute.addStringValue(value);
    return attribute;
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

  public static double[] cells(Instances data) {
    int width = data.numAttributes();
    double[] cells = new double[data.size() * width];
    for (int row = 0; row < data.size(); row++) {
      System.arraycopy(data.get(row).toDoubleArray(), 0, cells, row * width, width);
    }
    return cells;
  }

  public static double[] weights(Instances data) {
    return data.stream().mapToDouble(row -> row.weight()).toArray();
  }
}
