package wekabridge;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import weka.core.Option;
import weka.core.OptionHandler;
import weka.core.SerializedObject;
import weka.core.WekaPackageClassLoaderManager;

/** Finding schemes' classes, and setting and reading their options. */
public final class Schemes {
  private static List<String> onClassPath;

  private Schemes() {}

  /** The classes on the class path and in loaded packages whose names have this ending. None of them is loaded. */
  public static synchronized String[] classNames(String ending) throws IOException, URISyntaxException {
    WekaPackageClassLoaderManager manager = WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager();
    if (onClassPath == null) {
      List<String> found = new ArrayList<>();
      for (URL entry : manager.getWekaClassloaderClasspathEntries()) addClasses(new File(entry.toURI()), found);
      onClassPath = found;
    }
    List<String> names = new ArrayList<>();
    for (Collection<String> source : List.of(onClassPath, manager.getPackageJarFileClasses())) {
      for (String name : source) if (name.endsWith(ending)) names.add(name);
    }
    return names.toArray(new String[0]);
  }

  private static void addClasses(File entry, List<String> found) throws IOException {
    if (entry.isDirectory()) {
      try (Stream<Path> files = Files.walk(entry.toPath())) {
        files.forEach(file -> addClass(entry.toPath().relativize(file).toString(), found));
      }
    } else if (entry.isFile()) {
      try (ZipFile jar = new ZipFile(entry)) {
        for (ZipEntry file : Collections.list(jar.entries())) addClass(file.getName(), found);
      }
    }
  }

  private static void addClass(String file, List<String> found) {
    if (!file.startsWith("weka") || !file.endsWith(".class") || file.contains("$")) return;
    found.add(file.substring(0, file.length() - ".class".length()).replace('/', '.').replace('\\', '.'));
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

  /** The text behind the Explorer's More button. */
  public static String summary(Object scheme) {
    return conventionalText(scheme, "globalInfo");
  }

  /** Weka's help comes from methods that are a convention, not an interface. */
  static String conventionalText(Object scheme, String method) {
    try {
      return String.valueOf(scheme.getClass().getMethod(method).invoke(scheme));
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
