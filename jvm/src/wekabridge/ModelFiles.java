package wekabridge;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.List;
import java.util.Properties;
import java.util.zip.GZIPInputStream;
import weka.classifiers.misc.InputMappedClassifier;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.ProtectedProperties;
import weka.core.SerializationHelper;
import weka.core.WekaPackageClassLoaderManager;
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

  /** The model and its header, which is null if the file has none. */
  public static Object[] read(byte[] content, boolean gzip, String allowed) throws Exception {
    byte[] plain = gzip ? new GZIPInputStream(new ByteArrayInputStream(content)).readAllBytes() : content;
    InputStream source = new ByteArrayInputStream(plain);
    try (ObjectInputStream stream = new Guarded(source, allowed)) {
      Object model = stream.readObject();
      return new Object[] {model, source.available() > 0 ? stream.readObject() : null};
    } catch (InvalidClassException error) {
      throw error.getCause() instanceof SecurityException ? (SecurityException) error.getCause() : error;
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
    Guarded(InputStream source, String allowed) throws IOException {
      super(source);
      ObjectInputFilter patterns = ObjectInputFilter.Config.createFilter(allowed);
      setObjectInputFilter(
          seen -> {
            ObjectInputFilter.Status status = patterns.checkInput(seen);
            // Thrown here because the stream's own rejection doesn't name the class.
            if (status == ObjectInputFilter.Status.REJECTED) {
              throw new SecurityException("refused class " + seen.serialClass().getName());
            }
            return status;
          });
      enableResolveObject(true);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
      try {
        return super.resolveClass(description);
      } catch (ClassNotFoundException notOnClassPath) {
        String element = description.getName().replaceAll("^\\[+L|;$", "");
        ClassLoader loader = WekaPackageClassLoaderManager.forName(element, false).getClassLoader();
        return Class.forName(description.getName(), false, loader);
      }
    }

    /** These three can be set to read another model file when they run, and would do so unguarded. */
    @Override
    protected Object resolveObject(Object read) {
      boolean readsAnotherFile =
          read instanceof InputMappedClassifier && !((InputMappedClassifier) read).getModelPath().isEmpty()
              || read instanceof AddClassification && isFile(((AddClassification) read).getSerializedClassifierFile())
              || read instanceof AddCluster && isFile(((AddCluster) read).getSerializedClustererFile());
      if (readsAnotherFile) throw new SecurityException("refused class " + read.getClass().getName());
      return read;
    }

    private static boolean isFile(File path) {
      return path != null && path.exists() && !path.isDirectory();
    }
  }
}
