package wekabridge;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.atomic.AtomicReference;
import weka.classifiers.Classifier;
import weka.core.Instances;

/**
 * Where Weka's prints go, since standard output belongs to the Python program. An ensemble that trains on several
 * threads only prints a member's failure, and goes on without it; so this is also where such a failure is noticed.
 */
public final class Prints extends PrintStream {
  private static final InheritableThreadLocal<AtomicReference<Throwable>> FAILURE = new InheritableThreadLocal<>();

  private Prints(OutputStream sink) {
    super(sink, true);
  }

  /** Sends the prints to standard error, or nowhere. */
  public static void divert(boolean shown) {
    Prints prints = new Prints(shown ? System.err : OutputStream.nullOutputStream());
    System.setOut(prints);
    System.setErr(prints);
  }

  /** Trains a classifier, and throws the first failure of any member. */
  public static void build(Classifier model, Instances data) throws Throwable {
    AtomicReference<Throwable> failure = new AtomicReference<>();
    FAILURE.set(failure);
    try {
      model.buildClassifier(data);
    } finally {
      FAILURE.remove();
    }
    if (failure.get() != null) throw failure.get();
  }

  @Override
  public void println(Object printed) {
    if (printed instanceof Throwable && FAILURE.get() != null && isFromEnsemble()) {
      FAILURE.get().compareAndSet(null, (Throwable) printed);
    }
    super.println(printed);
  }

  private static boolean isFromEnsemble() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getClassName().startsWith("weka.")) return frame.getClassName().startsWith("weka.classifiers.Parallel");
    }
    return false;
  }
}
