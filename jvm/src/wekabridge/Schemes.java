package wekabridge;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import weka.core.ClassDiscovery;
import weka.core.Option;
import weka.core.OptionHandler;
import weka.core.SerializedObject;
import weka.core.WekaPackageClassLoaderManager;

/** Finding schemes' classes, and setting and reading their options. */
public final class Schemes {
  private Schemes() {}

  /** The names of all classes on the class path and in loaded packages. None of them is loaded. */
  public static String[] classNames() {
    ClassDiscovery.findPackages(); // Fills the cache, which find takes for granted.
    return ClassDiscovery.find(".").toArray(new String[0]);
  }

  /** Whether the class exists, can be made without arguments, and is a kind of base. */
  public static boolean isKindOf(String name, String base) {
    try {
      Class<?> type = WekaPackageClassLoaderManager.forName(name, false);
      type.getConstructor();
      return Modifier.isPublic(type.getModifiers())
          && !Modifier.isAbstract(type.getModifiers())
          && WekaPackageClassLoaderManager.forName(base, false).isAssignableFrom(type);
    } catch (ReflectiveOperationException | LinkageError absent) {
      return false;
    }
  }

  public static Object create(String name) throws Exception {
    return WekaPackageClassLoaderManager.forName(name).getConstructor().newInstance();
  }

  /** Options that the scheme doesn't consume are an error, which not every scheme checks itself. */
  public static Object configure(Object scheme, String[] options) throws Exception {
    if (scheme instanceof OptionHandler) ((OptionHandler) scheme).setOptions(options);
    String left = String.join(" ", withoutBlanks(options));
    if (!left.isEmpty()) throw new IllegalArgumentException("Illegal options: " + left);
    return scheme;
  }

  public static String className(Object scheme) {
    return scheme.getClass().getName();
  }

  public static String[] options(Object scheme) {
    return scheme instanceof OptionHandler ? ((OptionHandler) scheme).getOptions() : new String[0];
  }

  /** Each option's synopsis, followed by its description. */
  public static String[] help(Object scheme) {
    List<String> texts = new ArrayList<>();
    if (scheme instanceof OptionHandler) {
      for (Option option : Collections.list(((OptionHandler) scheme).listOptions())) {
        texts.add(option.synopsis());
        texts.add(option.description());
      }
    }
    return texts.toArray(new String[0]);
  }

  /** The text behind the Explorer's More button. It is a convention, not an interface. */
  public static String summary(Object scheme) {
    try {
      return String.valueOf(scheme.getClass().getMethod("globalInfo").invoke(scheme));
    } catch (ReflectiveOperationException absent) {
      return "";
    }
  }

  public static boolean sameState(Object first, Object second) throws Exception {
    return new SerializedObject(first).equals(new SerializedObject(second));
  }

  private static String[] withoutBlanks(String[] options) {
    return Arrays.stream(options).filter(word -> !word.isEmpty() && !word.equals("--")).toArray(String[]::new);
  }
}
