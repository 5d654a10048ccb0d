package wekabridge;

import java.io.File;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import weka.classifiers.rules.ZeroR;
import weka.core.Instances;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.WekaPackageManager;
import weka.core.packageManagement.PackageManager;

/** The JVM as a guest in a Python process. */
public final class Lifecycle {
  private static final long GRACE_MILLISECONDS = 500;

  private Lifecycle() {}

  /** Loads what nearly every job needs, for a caller who has time to spare. */
  public static void warmUp() throws Exception {
    Instances rows = new Instances(new StringReader("@relation r\n@attribute c {a,b}\n@data\na\n"));
    rows.setClassIndex(0);
    ZeroR model = new ZeroR();
    model.getOptions();
    model.buildClassifier(rows);
    new Replay(rows, new double[0]);
    Schemes.classNames(".ZeroR");
  }

  /** Shows Weka our schemes in a JVM that was started without them, as a package in this folder. */
  public static void addPackage(String folder) throws Exception {
    PackageManager packages = WekaPackageManager.getUnderlyingPackageManager();
    File home = packages.getPackageHome();
    packages.setPackageHome(new File(folder).getParentFile()); // Where Weka will look for its description.
    try {
      WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager().addPackageToClassLoader(new File(folder));
    } finally {
      packages.setPackageHome(home);
    }
  }

  /** Asks a thread to give up and, on a Java that still can, stops it if it takes no notice. */
  @SuppressWarnings({"deprecation", "removal"})
  public static void cancel(Thread thread) throws InterruptedException {
    thread.interrupt();
    thread.join(GRACE_MILLISECONDS);
    if (thread.isAlive() && Runtime.version().feature() < 20) thread.stop();
  }

  /** Whether the JVM would shut down at once, having no other threads to wait for. */
  public static boolean canEnd() {
    return Thread.getAllStackTraces().keySet().stream().allMatch(t -> t.isDaemon() || t == Thread.currentThread());
  }

  public static String trace(Throwable thrown) {
    StringWriter text = new StringWriter();
    thrown.printStackTrace(new PrintWriter(text));
    return text.toString();
  }
}
