import java.io.File;
import java.io.StringReader;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.swing.*;
import weka.classifiers.Classifier;
import weka.classifiers.CostMatrix;
import weka.core.*;
import weka.core.converters.*;
import weka.experiment.*;
import weka.filters.Filter;
import weka.gui.*;
import weka.gui.experiment.SimpleSetupPanel;
import weka.gui.explorer.Explorer;

/**
 * Makes the files in saved/ by working the real Explorer and the Experimenter's setup panel. In the project's root:
 * xvfb-run java --add-opens java.base/java.lang=ALL-UNNAMED -cp 'WEKA_JARS/*' tests/replay/SaveFromWeka.java
 */
public class SaveFromWeka {
  static final String FLOWS = "arff/flows.arff", CANCER = "arff/breast-cancer.arff";
  static final Path SAVED = Path.of("tests/replay/saved");
  static Explorer explorer;
  static Object tab;

  public static void main(String[] arguments) throws Exception {
    try {
      GenericObjectEditor.registerEditors();
      SwingUtilities.invokeAndWait(() -> {
        JFrame window = new JFrame("Weka Explorer");
        window.add(explorer = new Explorer());
        window.setSize(1000, 700);
        window.setVisible(true);
      });
      classify();
      cluster();
      selectAttributes();
      experiment("cross-validation", 0, "5");
      experiment("split", 1, "70");
    } catch (Exception error) {
      error.printStackTrace();
    }
    System.exit(0);
  }

  static void classify() throws Exception {
    open(0, FLOWS);
    classifier("j48", "trees.J48", "m_CVBut");
    classifier("bayes-split", "bayes.NaiveBayes", "m_PercentBut");
    classifier("jrip-training", "rules.JRip", "m_TrainBut");
    Instances flows = ConverterUtils.DataSource.read(FLOWS), fifths = new Instances(flows, 0);
    for (int row = 0; row < flows.size(); row += 5) fifths.add(flows.get(row));
    File test = File.createTempFile("fifths", ".arff");
    test.deleteOnExit();
    Files.writeString(test.toPath(), fifths.toString());
    ArffLoader loader = new ArffLoader();
    loader.setFile(test);
    field(tab, "m_TestLoader").set(tab, loader);
    field(tab, "m_TestClassIndex").set(tab, flows.numAttributes() - 1);
    classifier("forest-test-set", "trees.RandomForest -I 10", "m_TestSplitBut");
    chooseClass(3);
    classifier("class-in-the-middle", "trees.REPTree -L 2", "m_CVBut");
    chooseClass(0);
    classifier("regression", "functions.LinearRegression", "m_CVBut");
    filter("unsupervised.attribute.Remove -R 2-3,6");
    filter("supervised.instance.Resample -B 1.0 -Z 40");
    filter("unsupervised.attribute.Normalize -S 2 -T -1");
    filter("supervised.attribute.AttributeSelection -S \"weka.attributeSelection.BestFirst -D 2\"");
    filter("supervised.attribute.Discretize");
    classifier("filtered", "bayes.NaiveBayes", "m_CVBut");
    open(0, CANCER);
    classifier("smo", "functions.SMO -C 2 -K \"weka.classifiers.functions.supportVector.PolyKernel -C 500\"", "m_CVBut");
    type("m_RandomSeedText", "3");
    type("m_CVText", "5");
    classifier("ibk-seed-3", "lazy.IBk -K 3", "m_CVBut");
    type("m_RandomSeedText", "1");
    click("m_PreserveOrderBut");
    classifier("logistic-in-order", "functions.Logistic -R 1", "m_PercentBut");
    click("m_EvalWRTCostsBut");
    click("m_OutputEntropyBut");
    ((CostMatrixEditor) get(tab, "m_CostMatrixEditor")).setValue(new CostMatrix(new StringReader("2 2\n0 5\n1 0\n")));
    classifier("boosting-costs", "meta.AdaBoostM1 -I 3 -W weka.classifiers.trees.REPTree -- -L 2", "m_CVBut");
  }

  static void cluster() throws Exception {
    open(1, CANCER);
    choose("m_ClustererEditor", "weka.clusterers.SimpleKMeans");
    start("kmeans-classes", "m_ClassesToClustersBut");
    ((JList<?>) get(tab, "m_ignoreKeyList")).setSelectionInterval(3, 30);
    start("kmeans-split", "m_PercentBut");
    choose("m_ClustererEditor", "weka.clusterers.EM -N 3");
    start("em-training", "m_TrainBut");
  }

  static void selectAttributes() throws Exception {
    open(3, FLOWS);
    start("cfs", "m_TrainBut");
    type("m_SeedText", "2");
    start("cfs-folds", "m_CVBut");
    choose("m_AttributeEvaluatorEditor", "weka.attributeSelection.InfoGainAttributeEval");
    choose("m_AttributeSearchEditor", "weka.attributeSelection.Ranker");
    start("ranking-folds", "m_CVBut");
    chooseClass(2);
    start("ranking", "m_TrainBut");
  }

  static void experiment(String name, int type, String parameter) throws Exception {
    SimpleSetupPanel setup = new SimpleSetupPanel();
    tab = setup;
    click("m_NewBut");
    ((JComboBox<?>) get(setup, "m_ExperimentTypeCBox")).setSelectedIndex(type);
    type("m_ExperimentParameterTField", parameter);
    type("m_NumberOfRepetitionsTField", "2");
    type("m_ResultsDestinationPathTField", SAVED.resolve(name + ".arff").toString());
    Experiment experiment = setup.getExperiment();
    for (String file : new String[] {FLOWS, CANCER}) experiment.getDatasets().addElement(new File(file));
    experiment.setPropertyArray(new Classifier[] {
      (Classifier) scheme("weka.classifiers.rules.OneR"), (Classifier) scheme("weka.classifiers.trees.J48 -C 0.1"),
      (Classifier) scheme("weka.classifiers.rules.ZeroR")
    });
    // The defaults are absolute paths on this machine.
    ResultProducer producer = experiment.getResultProducer();
    producer.setResultListener(experiment.getResultListener());
    field(producer, "m_OutputFile").set(producer, new File("splitEvalutorOut.zip"));
    Experiment.write(SAVED.resolve(name + ".xml").toString(), experiment);
    Experiment.write(SAVED.resolve(name + ".exp").toString(), experiment);
    experiment.initialize();
    experiment.runExperiment();
    experiment.postProcess();
  }

  static void open(int panel, String file) throws Exception {
    explorer.getPreprocessPanel().setInstances(ConverterUtils.DataSource.read(file));
    settle();
    tab = explorer.getPanels().get(panel);
  }

  static void filter(String line) throws Exception {
    Object preprocess = explorer.getPreprocessPanel();
    Method apply = preprocess.getClass().getDeclaredMethod("applyFilter", Filter.class);
    apply.setAccessible(true);
    apply.invoke(preprocess, scheme("weka.filters." + line));
    while (get(preprocess, "m_IOThread") != null) settle();
    settle();
  }

  static void classifier(String name, String line, String mode) throws Exception {
    choose("m_ClassifierEditor", "weka.classifiers." + line);
    start(name, mode);
  }

  /** The scheme is set without events, which would ask to confirm it. */
  static void choose(String editorName, String line) throws Exception {
    Object editor = get(tab, editorName);
    field(editor, "m_Object").set(editor, scheme(line));
  }

  static void start(String name, String mode) throws Exception {
    Thread.sleep(1100); // Results are named by the second in which they start.
    click(mode);
    click("m_StartBut");
    while (get(tab, "m_RunThread") != null) settle();
    Files.writeString(SAVED.resolve(name + ".txt"), ((ResultHistoryPanel) get(tab, "m_History")).getSelectedBuffer());
  }

  static Object scheme(String line) throws Exception {
    return Utils.forName(Object.class, line.split(" ")[0], Utils.splitOptions(line.replaceFirst("\\S+", "")));
  }

  static void chooseClass(int position) throws Exception {
    ((JComboBox<?>) get(tab, "m_ClassCombo")).setSelectedIndex(position);
  }

  static void click(String button) throws Exception {
    AbstractButton found = (AbstractButton) get(tab, button);
    SwingUtilities.invokeAndWait(() -> {
      found.setEnabled(true);
      found.doClick();
    });
  }

  static void type(String box, String text) throws Exception {
    ((JTextField) get(tab, box)).setText(text);
  }

  static void settle() throws Exception {
    Thread.sleep(300);
    SwingUtilities.invokeAndWait(() -> {});
  }

  static Object get(Object owner, String name) throws Exception {
    return field(owner, name).get(owner);
  }

  static Field field(Object owner, String name) throws Exception {
    Field found = owner.getClass().getDeclaredField(name);
    found.setAccessible(true);
    return found;
  }
}
