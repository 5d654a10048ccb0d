package wekabridge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import weka.classifiers.functions.supportVector.CachedKernel;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Option;
import weka.core.Utils;

/** The kernel that MATLAB calls mlp and LIBSVM calls sigmoid. The defaults are MATLAB's. */
public class TanhKernel extends CachedKernel {
  private static final long serialVersionUID = 1L;

  private double gamma = 1;
  private double offset = -1;

  @Override
  public String globalInfo() {
    return "The hyperbolic tangent kernel: K(x, y) = tanh(gamma * <x, y> + offset).";
  }

  @Override
  protected double evaluate(int first, int second, Instance firstRow) throws Exception {
    return StrictMath.tanh(gamma * dotProd(firstRow, m_data.instance(second)) + offset);
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    capabilities.disableAll();
    capabilities.enable(Capability.NUMERIC_ATTRIBUTES);
    capabilities.enableAllClasses();
    capabilities.enable(Capability.MISSING_CLASS_VALUES);
    capabilities.enable(Capability.NO_CLASS);
    return capabilities;
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(new Option("\tThe factor on the dot product. (default 1)", "G", 1, "-G <num>"));
    options.add(new Option("\tThe offset added to it. (default -1)", "R", 1, "-R <num>"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    gamma = number('G', options, 1);
    offset = number('R', options, -1);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>(List.of("-G", "" + gamma, "-R", "" + offset));
    options.addAll(Arrays.asList(super.getOptions()));
    return options.toArray(new String[0]);
  }

  public double getGamma() {
    return gamma;
  }

  public void setGamma(double gamma) {
    this.gamma = gamma;
  }

  public double getOffset() {
    return offset;
  }

  public void setOffset(double offset) {
    this.offset = offset;
  }

  @Override
  public String toString() {
    return "Tanh kernel: K(x,y) = tanh(" + gamma + " * <x,y> + " + offset + ")";
  }

  private static double number(char flag, String[] options, double otherwise) throws Exception {
    String text = Utils.getOption(flag, options);
    return text.isEmpty() ? otherwise : Double.parseDouble(text);
  }
}
