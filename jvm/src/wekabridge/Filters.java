package wekabridge;

import java.util.Arrays;
import weka.core.Instance;
import weka.core.Instances;
import weka.filters.Filter;

/** What a filter does with the class, which no interface of Weka's tells. */
public final class Filters {
  private static final int SAMPLED_ROWS = 100;

  private Filters() {}

  /** Whether a trained filter makes other features of some rows once their class is hidden. */
  public static boolean readsClass(Filter trained, Instances data) {
    if (data.classIndex() < 0) return false;
    Instances labelled = new Instances(data, SAMPLED_ROWS);
    for (int row = 0; row < data.size(); row += data.size() / SAMPLED_ROWS + 1) labelled.add(data.get(row));
    Instances hidden = new Instances(labelled);
    hidden.forEach(Instance::setClassMissing);
    try {
      Instances first = Filter.useFilter(labelled, (Filter) Models.copy(trained));
      Instances second = Filter.useFilter(hidden, (Filter) Models.copy(trained));
      return first.size() == second.size() && !sameFeatures(first, second);
    } catch (Exception refusal) {
      return false; // A filter that takes no such second batch says so itself, if it is ever given one.
    }
  }

  public static boolean changesOnlyClass(Instances before, Instances after) {
    int position = before.classIndex();
    boolean sameShape = before.size() == after.size() && before.numAttributes() == after.numAttributes();
    if (position < 0 || !sameShape || after.classIndex() != position) return false;
    for (int column = 0; column < before.numAttributes(); column++) {
      boolean same = before.attribute(column).equals(after.attribute(column)) && sameCells(before, after, column);
      if (same == (column == position)) return false;
    }
    return true;
  }

  private static boolean sameFeatures(Instances first, Instances second) {
    for (int column = 0; column < first.numAttributes(); column++) {
      if (column != first.classIndex() && !sameCells(first, second, column)) return false;
    }
    return true;
  }

  /** Strings and bags are numbered as they come, so their cells can't be compared. */
  private static boolean sameCells(Instances first, Instances second, int column) {
    return first.attribute(column).isString()
        || first.attribute(column).isRelationValued()
        || Arrays.equals(first.attributeToDoubleArray(column), second.attributeToDoubleArray(column));
  }
}
