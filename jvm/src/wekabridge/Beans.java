package wekabridge;

import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import weka.classifiers.CostMatrix;
import weka.core.Instances;
import weka.core.OptionMetadata;
import weka.core.Range;
import weka.core.SelectedTag;
import weka.core.Tag;
import weka.core.Utils;
import weka.gui.ProgrammaticProperty;

/** A scheme's properties, as the Explorer's editor shows them. A value is a list of texts, one for each item. */
public final class Beans {
  private static final Map<Class<?>, String> KINDS =
      Map.ofEntries(
          Map.entry(boolean.class, "switch"),
          Map.entry(int.class, "whole"),
          Map.entry(long.class, "long"),
          Map.entry(float.class, "real"),
          Map.entry(double.class, "real"),
          Map.entry(String.class, "text"),
          Map.entry(Object.class, "text"),
          Map.entry(File.class, "text"),
          Map.entry(Range.class, "text"),
          Map.entry(SimpleDateFormat.class, "text"),
          Map.entry(CostMatrix.class, "matrix"),
          Map.entry(SelectedTag.class, "choice"));

  private Beans() {}

  /** For each property: its name, kind, item's class, whether it is a list, help, and any choices with their codes. */
  public static String[][] describe(Object scheme) throws Exception {
    List<String[]> described = new ArrayList<>();
    for (PropertyDescriptor property : Introspector.getBeanInfo(scheme.getClass()).getPropertyDescriptors()) {
      if (!isShown(property) || kind(itemType(property)) == null) continue;
      Class<?> item = itemType(property);
      String isList = String.valueOf(property.getPropertyType().isArray());
      List<String> texts =
          new ArrayList<>(List.of(property.getName(), kind(item), item.getName(), isList, help(scheme, property)));
      if (item.isEnum()) {
        for (Object choice : item.getEnumConstants()) texts.addAll(List.of(text(choice), text(choice)));
      } else if (item == SelectedTag.class) {
        for (Tag tag : tags(scheme, property)) texts.addAll(List.of(tag.getReadable(), tag.getIDStr()));
      }
      described.add(texts.toArray(new String[0]));
    }
    return described.toArray(new String[0][]);
  }

  public static String[] get(Object scheme, String name) throws Exception {
    Object value = property(scheme, name).getReadMethod().invoke(scheme);
    if (value == null) return new String[0];
    Object[] items = value instanceof Object[] ? (Object[]) value : new Object[] {value};
    return Arrays.stream(items).map(Beans::text).toArray(String[]::new);
  }

  public static void set(Object scheme, String name, String[] texts) throws Throwable {
    PropertyDescriptor property = property(scheme, name);
    Object items = Array.newInstance(itemType(property), texts.length);
    for (int at = 0; at < texts.length; at++) Array.set(items, at, item(scheme, property, texts[at]));
    try {
      property.getWriteMethod().invoke(scheme, property.getPropertyType().isArray() ? items : Array.get(items, 0));
    } catch (InvocationTargetException refusal) {
      throw refusal.getCause();
    }
  }

  private static boolean isShown(PropertyDescriptor property) {
    if (property.isHidden() || property.isExpert() || property.getName().equals("options")) return false;
    for (Method method : new Method[] {property.getReadMethod(), property.getWriteMethod()}) {
      if (method == null || method.isAnnotationPresent(ProgrammaticProperty.class)) return false;
    }
    return true;
  }

  /** Null for a type that no command line can hold. */
  private static String kind(Class<?> type) {
    if (KINDS.containsKey(type)) return KINDS.get(type);
    if (type.isEnum()) return "choice";
    return type.getName().startsWith("weka.") && type != Instances.class ? "scheme" : null;
  }

  private static String help(Object scheme, PropertyDescriptor property) {
    for (Method method : List.of(property.getReadMethod(), property.getWriteMethod())) {
      OptionMetadata option = method.getAnnotation(OptionMetadata.class);
      if (option != null) return option.description();
    }
    return Schemes.conventionalText(scheme, property.getName() + "TipText");
  }

  private static String text(Object item) {
    if (item instanceof SelectedTag) return ((SelectedTag) item).getSelectedTag().getReadable();
    if (item instanceof Enum) return ((Enum<?>) item).name();
    if (item instanceof Range) return ((Range) item).getRanges();
    if (item instanceof SimpleDateFormat) return ((SimpleDateFormat) item).toPattern();
    if (item instanceof CostMatrix) return ((CostMatrix) item).toMatlab();
    if (!"scheme".equals(kind(item.getClass())) && !item.getClass().getName().startsWith("wekabridge.")) {
      return item.toString();
    }
    return (item.getClass().getName() + " " + Utils.joinOptions(Schemes.options(item))).trim();
  }

  private static Object item(Object scheme, PropertyDescriptor property, String text) throws Exception {
    Class<?> type = itemType(property);
    if (type == boolean.class) return Boolean.valueOf(text);
    if (type == int.class) return Integer.valueOf(text);
    if (type == long.class) return Long.valueOf(text);
    if (type == float.class) return Float.valueOf(text);
    if (type == double.class) return Double.valueOf(text);
    if (type == Object.class) return text;
    if (type == CostMatrix.class) return CostMatrix.parseMatlab(text);
    if (type.isEnum()) return type.getField(text).get(null);
    if (type == SelectedTag.class) {
      Tag[] tags = tags(scheme, property);
      Tag chosen = Arrays.stream(tags).filter(tag -> tag.getReadable().equals(text)).findFirst().get();
      return new SelectedTag(chosen.getID(), tags);
    }
    if (KINDS.containsKey(type)) return type.getConstructor(String.class).newInstance(text);
    String[] words = Utils.splitOptions(text);
    return Schemes.configure(Schemes.create(words[0]), Arrays.copyOfRange(words, 1, words.length));
  }

  private static Tag[] tags(Object scheme, PropertyDescriptor property) throws Exception {
    return ((SelectedTag) property.getReadMethod().invoke(scheme)).getTags();
  }

  private static Class<?> itemType(PropertyDescriptor property) {
    Class<?> type = property.getPropertyType();
    return type.isArray() ? type.getComponentType() : type;
  }

  private static PropertyDescriptor property(Object scheme, String name) throws Exception {
    for (PropertyDescriptor property : Introspector.getBeanInfo(scheme.getClass()).getPropertyDescriptors()) {
      if (property.getName().equals(name)) return property;
    }
    throw new NoSuchFieldException(name);
  }
}
