package wekabridge;

import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicReference;
import weka.classifiers.Classifier;
import weka.classifiers.ParallelIteratedSingleClassifierEnhancer;
import weka.core.Instances;

/**
 * Where Weka's prints go, since standard output belongs to the Python program. An ensemble that trains on several
 * threads goes on without a member that fails, and only prints why in debug mode; so such a failure is noticed here.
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
    if (!(model instanceof ParallelIteratedSingleClassifierEnhancer)) {
      model.buildClassifier(data);
      return;
    }
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Field debug = Fields.named(model, "m_Debug"); // Its setter would pass it on to the members.
    Object before = debug.get(model);
    FAILURE.set(failure);
    debug.set(model, true);
    try {
      model.buildClassifier(data);
    } finally {
      debug.set(model, before);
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
