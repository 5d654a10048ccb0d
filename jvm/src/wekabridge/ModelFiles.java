package wekabridge;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputFilter.Status;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.misc.InputMappedClassifier;
import weka.clusterers.Clusterer;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.ProtectedProperties;
import weka.core.SerializationHelper;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.WekaPackageLibIsolatingClassLoader;
import weka.filters.supervised.attribute.AddClassification;
import weka.filters.unsupervised.attribute.AddCluster;

/** Writes .model files, and reads them through an allow-list of classes. */
public final class ModelFiles {
  private static final String LABEL_TYPE = "wekabridge.labelType";

  private ModelFiles() {}

  /** Weka's labels are text, so what they were in Python is noted on the class, where Weka takes no notice. */
  public static void noteLabelType(Instances header, String type) {
    Properties note = new Properties();
    note.setProperty(LABEL_TYPE, type);
    Attribute plain = header.classAttribute();
    Attribute noted = new Attribute(plain.name(), List.of(Transfer.values(plain)), new ProtectedProperties(note));
    noted.setWeight(plain.weight());
    header.replaceAttributeAt(noted, header.classIndex());
  }

  public static String labelType(Instances header) {
    Properties notes = header.classAttribute().getMetadata();
    return notes == null ? null : notes.getProperty(LABEL_TYPE);
  }

  /** The model and its header, which is null if the file has none, or one that this Weka can't read. */
  public static Object[] read(byte[] content, boolean gzip, String allowed) throws Exception {
    byte[] plain = gzip ? new GZIPInputStream(new ByteArrayInputStream(content)).readAllBytes() : content;
    InputStream source = new ByteArrayInputStream(plain);
    Object model = null;
    try (ObjectInputStream stream = new Guarded(source, allowed)) {
      model = stream.readObject();
      Object header = source.available() > 0 ? stream.readObject() : null;
      Object ignored = model instanceof Clusterer && source.available() > 0 ? stream.readObject() : null;
      if (header instanceof Instances && ignored instanceof int[]) drop((Instances) header, (int[]) ignored);
      return new Object[] {model, header};
    } catch (InvalidClassException | ClassCastException error) {
      if (error.getCause() instanceof SecurityException) throw (SecurityException) error.getCause();
      if (model == null) throw error;
      return new Object[] {model, null};
    }
  }

  /** A clusterer's header also has the columns that it was not shown, such as the class. */
  private static void drop(Instances header, int[] ignored) {
    header.setClassIndex(-1);
    int[] columns = Arrays.stream(ignored).distinct().sorted().toArray();
    for (int at = columns.length - 1; at >= 0; at--) header.deleteAttributeAt(columns[at]);
  }

  /** Whether an older Weka left parts unset that this one needs, as a prediction for a made-up row shows. */
  public static boolean lacksParts(Object model, Instances header) {
    if (header.checkForAttributeType(Attribute.RELATIONAL) || header.checkForStringAttributes()) return false;
    Instance row = new DenseInstance(1, new double[header.numAttributes()]);
    row.setDataset(header);
    try {
      if (model instanceof Clusterer) ((Clusterer) model).clusterInstance(row);
      else ((Classifier) model).distributionForInstance(row);
      return false;
    } catch (Exception error) {
      return error instanceof NullPointerException || error instanceof ClassCastException;
    }
  }

  /** For a pickle, which can run any code already. */
  public static Object readTrusted(byte[] content) throws Exception {
    return SerializationHelper.read(new ByteArrayInputStream(content));
  }

  public static byte[] write(Object model, Object header) throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new ObjectOutputStream(content)) {
      synchronized (model) {
        stream.writeObject(model);
      }
      if (header != null) stream.writeObject(header);
    }
    return content.toByteArray();
  }

  private static final class Guarded extends ObjectInputStream {
    private final Set<WekaPackageLibIsolatingClassLoader> packages = new LinkedHashSet<>();

    Guarded(InputStream source, String allowed) throws IOException {
      super(source);
      ObjectInputFilter patterns = ObjectInputFilter.Config.createFilter(allowed);
      setObjectInputFilter(
          seen -> {
            Status status = patterns.checkInput(seen);
            // Thrown here because the stream's own rejection doesn't name the class.
            if (status == Status.REJECTED || status == Status.UNDECIDED && needsListing(seen.serialClass())) {
              throw new SecurityException("refused class " + seen.serialClass().getName());
            }
            return status;
          });
      enableResolveObject(true);
    }

    /** All classes do, but for those of the packages that the user has installed. */
    private static boolean needsListing(Class<?> type) {
      if (type == null || type.isPrimitive()) return false;
      if (type.isArray()) return needsListing(type.getComponentType());
      return !(type.getClassLoader() instanceof WekaPackageLibIsolatingClassLoader);
    }

    /** A package's libraries are hidden from all but its own class loader, which its model's class leads to. */
    @Override
    protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
      String element = description.getName().replaceAll("^\\[+L|;$", "");
      ClassLoader loader = WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager().getLoaderForClass(element);
      for (WekaPackageLibIsolatingClassLoader met : packages) {
        ClassLoader owner = SerializationHelper.checkForThirdPartyClass(element, met);
        if (owner != null && loader == Instances.class.getClassLoader()) loader = owner;
      }
      if (!(loader instanceof WekaPackageLibIsolatingClassLoader)) return super.resolveClass(description);
      packages.add((WekaPackageLibIsolatingClassLoader) loader);
      return Class.forName(description.getName(), false, loader);
    }

    /** These three can be set to read another model file when they run, and would do so unguarded. */
    @Override
    protected Object resolveObject(Object read) {
      boolean readsAnotherFile =
          read instanceof InputMappedClassifier && !((InputMappedClassifier) read).getModelPath().isEmpty()
              || read instanceof AddClassification && isFile(((AddClassification) read).getSerializedClassifierFile())
              || read instanceof AddCluster && isFile(((AddCluster) read).getSerializedClustererFile());
      if (readsAnotherFile) throw new SecurityException("refused class " + read.getClass().getName());
      // Older Wekas had no batch size, without which a model can't say what its options are.
      if (read instanceof AbstractClassifier && ((AbstractClassifier) read).getBatchSize() == null) {
        ((AbstractClassifier) read).setBatchSize(AbstractClassifier.BATCH_SIZE_DEFAULT);
      }
      return read;
    }

    private static boolean isFile(File path) {
      return path != null && path.exists() && !path.isDirectory();
    }
  }
}
