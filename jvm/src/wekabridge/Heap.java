package wekabridge;

import java.lang.reflect.InvocationTargetException;

/**
 * Calls that may fill the heap with objects that Python still holds. JPype needs room there to hand over an
 * exception, and ends the process if it has none, so these calls report a full heap by their answer.
 */
public final class Heap {
  private static final String FULL = "the heap is full";
  // Found now, since finding a class takes room too.
  private static final Class<?> OUT_OF_MEMORY = OutOfMemoryError.class;

  private Heap() {}

  /** What the method returns, or the text above. A target that is a string names a class. */
  public static Object call(Object target, String method, Object[] arguments) throws Throwable {
    try {
      return Reflection.invoke(target, method, arguments);
    } catch (Throwable thrown) {
      if (isExhausted(thrown)) return FULL;
      throw thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
    }
  }

  public static long limit() {
    return Runtime.getRuntime().maxMemory();
  }

  public static boolean isExhausted(Throwable thrown) {
    return thrown != null && (OUT_OF_MEMORY.isInstance(thrown) || isExhausted(thrown.getCause()));
  }
}
