package wekabridge;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;

/** The JVM as a guest in a Python process. */
public final class Lifecycle {
  private static final long GRACE_MILLISECONDS = 500;

  private Lifecycle() {}

  /** Standard output belongs to the Python program, so Weka's prints go to standard error or nowhere. */
  public static void divertPrints(boolean shown) {
    PrintStream sink = shown ? System.err : new PrintStream(OutputStream.nullOutputStream());
    System.setOut(sink);
    System.setErr(sink);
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

  public static boolean isOutOfMemory(Throwable thrown) {
    return thrown != null && (thrown instanceof OutOfMemoryError || isOutOfMemory(thrown.getCause()));
  }

  public static String trace(Throwable thrown) {
    StringWriter text = new StringWriter();
    thrown.printStackTrace(new PrintWriter(text));
    return text.toString();
  }
}
