package wekabridge;

import java.lang.reflect.Field;

/** The parts of Weka's models that it prints, but has no methods for. */
final class Fields {
  private Fields() {}

  @SuppressWarnings("unchecked")
  static <T> T of(Object owner, String name) throws ReflectiveOperationException {
    return (T) named(owner, name).get(owner);
  }

  static Field named(Object owner, String name) throws NoSuchFieldException {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!field.getName().equals(name)) continue;
        field.setAccessible(true);
        return field;
      }
    }
    throw new NoSuchFieldException("This version of " + owner.getClass().getName() + " has no " + name);
  }
}
