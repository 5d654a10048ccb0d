package wekabridge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import weka.classifiers.functions.SMO;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.SelectedTag;
import weka.core.Utils;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.NominalToBinary;
import weka.filters.unsupervised.attribute.Normalize;
import weka.filters.unsupervised.attribute.ReplaceMissingValues;
import weka.filters.unsupervised.attribute.Standardize;

/**
 * Weka's SMO, set up as MATLAB's svmtrain is commonly used. Core Weka can't compose this: its
 * MultiClassClassifier sees only each machine's 0 or 1, and balancing by row weights would also shift
 * the means and deviations that standardising uses.
 */
public class ExtendedSMO extends SMO {
  private static final long serialVersionUID = 1L;
  private static final int REST = -1;

  private boolean balanced;
  private boolean oneAgainstRest;
  private final List<Filter> preparation = new ArrayList<>();
  private final List<Machine> machines = new ArrayList<>();
  private Attribute labels;
  private int[] classesWithRows;

  @Override
  public String globalInfo() {
    return "SMO with two more options: a box constraint rescaled for each class, and one machine for"
        + " each class against the rest, where the highest decision value wins.";
  }

  public boolean getBalance() {
    return balanced;
  }

  public void setBalance(boolean balance) {
    balanced = balance;
  }

  public String balanceTipText() {
    return "Multiply C by N / (2 N_side) for the rows on each side of each machine.";
  }

  public boolean getOneVsRest() {
    return oneAgainstRest;
  }

  public void setOneVsRest(boolean oneVsRest) {
    oneAgainstRest = oneVsRest;
  }

  public String oneVsRestTipText() {
    return "Train one machine for each class against the rest, in place of one for each pair.";
  }

  List<? extends SMO> machines() {
    return machines;
  }

  @Override
  public void buildClassifier(Instances training) throws Exception {
    if (getBuildCalibrationModels()) {
      throw new IllegalArgumentException("ExtendedSMO does not fit calibration models (-M).");
    }
    getCapabilities().testWithFail(training);
    Instances data = new Instances(training);
    data.removeIf(row -> row.classIsMissing() || row.weight() <= 0);
    if (data.isEmpty()) throw new IllegalArgumentException("No row has both a class and a positive weight.");
    data = prepare(data);
    labels = data.classAttribute();
    int[] counts = data.attributeStats(data.classIndex()).nominalCounts;
    classesWithRows = IntStream.range(0, counts.length).filter(label -> counts[label] > 0).toArray();

    machines.clear();
    for (int positive : classesWithRows) {
      if (oneAgainstRest && classesWithRows.length > 2) {
        machines.add(train(data, REST, positive));
      } else {
        for (int negative : classesWithRows) {
          if (negative < positive) machines.add(train(data, negative, positive));
        }
      }
    }
  }

  /** Vote shares; or, against the rest, the softmax of the decision values, which keeps their order. */
  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    for (Filter filter : preparation) {
      filter.input(row);
      filter.batchFinished();
      row = filter.output();
    }
    double[] scores = new double[labels.numValues()];
    if (machines.isEmpty()) scores[classesWithRows[0]] = 1;
    for (Machine machine : machines) {
      double decision = machine.decision(row);
      if (oneAgainstRest) {
        scores[machine.positive] = decision;
        if (machine.negative != REST) scores[machine.negative] = -decision;
      } else {
        scores[decision > 0 ? machine.positive : machine.negative]++;
      }
    }
    if (oneAgainstRest) {
      double highest = Arrays.stream(classesWithRows).mapToDouble(label -> scores[label]).max().getAsDouble();
      for (int label : classesWithRows) scores[label] = StrictMath.exp(scores[label] - highest);
    }
    Utils.normalize(scores);
    return scores;
  }

  private Instances prepare(Instances data) throws Exception {
    preparation.clear();
    preparation.add(new ReplaceMissingValues());
    preparation.add(new NominalToBinary());
    if (m_filterType == FILTER_NORMALIZE) preparation.add(new Normalize());
    if (m_filterType == FILTER_STANDARDIZE) preparation.add(new Standardize());
    for (Filter filter : preparation) {
      filter.setInputFormat(data);
      data = Filter.useFilter(data, filter);
    }
    return data;
  }

  private Machine train(Instances data, int negative, int positive) throws Exception {
    Instances sides = twoSides(data, label -> label == positive, label -> negative == REST || label == negative);
    if (balanced) {
      double[] totals = sides.attributeStats(sides.classIndex()).nominalWeights;
      for (Instance row : sides) {
        row.setWeight(row.weight() * Utils.sum(totals) / (2 * totals[(int) row.classValue()]));
      }
    }
    Machine machine = new Machine(negative, positive);
    machine.setOptions(super.getOptions());
    machine.setFilterType(new SelectedTag(FILTER_NONE, TAGS_FILTER));
    machine.buildClassifier(sides);
    return machine;
  }

  private static Instances twoSides(Instances data, IntPredicate positive, IntPredicate negative) {
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int at = 0; at < data.numAttributes(); at++) {
      Attribute original = data.attribute(at);
      attributes.add(
          at == data.classIndex()
              ? new Attribute(original.name(), List.of("negative", "positive"))
              : original.copy(original.name()));
    }
    Instances sides = new Instances(data.relationName(), attributes, data.size());
    sides.setClassIndex(data.classIndex());
    for (Instance row : data) {
      int label = (int) row.classValue();
      if (positive.test(label) || negative.test(label)) {
        sides.add(row);
        sides.lastInstance().setClassValue(positive.test(label) ? 1 : 0);
      }
    }
    return sides;
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(new Option("\tMultiply C by N / (2 N_side) on each side of a machine.", "balance", 0, "-balance"));
    options.add(new Option("\tTrain each class against the rest, not pairs.", "one-vs-rest", 0, "-one-vs-rest"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    balanced = Utils.getFlag("balance", options);
    oneAgainstRest = Utils.getFlag("one-vs-rest", options);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>();
    if (balanced) options.add("-balance");
    if (oneAgainstRest) options.add("-one-vs-rest");
    options.addAll(Arrays.asList(super.getOptions()));
    return options.toArray(new String[0]);
  }

  @Override
  public String toString() {
    if (labels == null) return "ExtendedSMO: No model built yet.";
    StringBuilder text = new StringBuilder("ExtendedSMO\n");
    for (Machine machine : machines) {
      String negative = machine.negative == REST ? "the rest" : labels.value(machine.negative);
      text.append("\n" + labels.value(machine.positive) + " (positive) against " + negative + "\n\n" + machine);
    }
    return text.toString();
  }

  public static void main(String[] arguments) {
    runClassifier(new ExtendedSMO(), arguments);
  }

  /** One two-class SMO, on rows that are already prepared. */
  private static final class Machine extends SMO {
    private static final long serialVersionUID = 1L;

    final int negative;
    final int positive;

    Machine(int negative, int positive) {
      this.negative = negative;
      this.positive = positive;
    }

    double decision(Instance row) throws Exception {
      return m_classifiers[0][1].SVMOutput(-1, row);
    }
  }
}
