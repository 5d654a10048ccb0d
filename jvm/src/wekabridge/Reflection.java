package wekabridge;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Calls by name, for a bridge that knows only JNI signatures. Each answer is a pair: a word for what
 * it is, and the value. Exceptions are answers too, because that bridge prints any that it sees.
 */
public final class Reflection {
  private static final List<Class<?>> WIDENING = List.of(int.class, long.class, double.class, float.class);

  /** A target that is a string names a class; the method "new" is its constructor. */
  public Object[] call(Object target, String name, Object[] arguments) {
    try {
      return describe(invoke(target, name, arguments));
    } catch (InvocationTargetException wrapper) {
      return new Object[] {"thrown", wrapper.getCause()};
    } catch (Throwable thrown) {
      return new Object[] {"thrown", thrown};
    }
  }

  public Object[] describe(Object value) {
    if (value == null) return new Object[] {"null", null};
    if (value instanceof String) return new Object[] {"text", ((String) value).getBytes(StandardCharsets.UTF_8)};
    if (value instanceof Boolean) return new Object[] {value.toString(), null};
    if (value instanceof Double || value instanceof Float) {
      return new Object[] {"real", Double.toString(((Number) value).doubleValue())};
    }
    if (value instanceof Number) return new Object[] {"whole", value.toString()};
    return new Object[] {value.getClass().getName(), value};
  }

  public static boolean isInstance(Object value, String className) throws ClassNotFoundException {
    return Class.forName(className).isInstance(value);
  }

  static Object invoke(Object target, String name, Object[] arguments) throws ReflectiveOperationException {
    boolean onClass = target instanceof String;
    Class<?> type = onClass ? Class.forName((String) target) : target.getClass();
    Executable best = null;
    for (Executable candidate : name.equals("new") ? type.getConstructors() : type.getMethods()) {
      boolean named = candidate instanceof Constructor || candidate.getName().equals(name);
      if (named && accepts(candidate, arguments) && (best == null || isNarrower(candidate, best))) best = candidate;
    }
    if (best == null) throw new NoSuchMethodException(type.getName() + "." + name + Arrays.toString(arguments));
    for (int at = 0; at < arguments.length; at++) {
      if (best.getParameterTypes()[at] == float.class) arguments[at] = ((Number) arguments[at]).floatValue();
    }
    if (best instanceof Constructor) return ((Constructor<?>) best).newInstance(arguments);
    Method method = (Method) best;
    Method visible = onClass ? null : asPubliclyDeclared(type, method);
    return (visible == null ? method : visible).invoke(onClass ? null : target, arguments);
  }

  private static boolean accepts(Executable candidate, Object[] arguments) {
    Class<?>[] wanted = candidate.getParameterTypes();
    if (wanted.length != arguments.length) return false;
    for (int at = 0; at < wanted.length; at++) {
      Object given = arguments[at];
      boolean fits =
          wanted[at].isPrimitive()
              ? given != null && widens(MethodType.methodType(given.getClass()).unwrap().returnType(), wanted[at])
              : given == null || wanted[at].isInstance(given);
      if (!fits) return false;
    }
    return true;
  }

  private static boolean isNarrower(Executable one, Executable other) {
    for (int at = 0; at < one.getParameterCount(); at++) {
      Class<?> own = one.getParameterTypes()[at];
      Class<?> theirs = other.getParameterTypes()[at];
      if (!widens(own, theirs) && !(own.isPrimitive() && !theirs.isPrimitive())) return false;
    }
    return true;
  }

  private static boolean widens(Class<?> from, Class<?> to) {
    return to.isAssignableFrom(from) || WIDENING.contains(from) && WIDENING.indexOf(from) < WIDENING.indexOf(to);
  }

  /** A public method of a hidden class, such as an iterator's, can only be called through a public supertype. */
  private static Method asPubliclyDeclared(Class<?> type, Method method) {
    if (type == null) return null;
    if (Modifier.isPublic(type.getModifiers()) && type.getModule().isExported(type.getPackageName())) {
      try {
        return type.getMethod(method.getName(), method.getParameterTypes());
      } catch (NoSuchMethodException absent) {
        return null;
      }
    }
    for (Class<?> implemented : type.getInterfaces()) {
      Method found = asPubliclyDeclared(implemented, method);
      if (found != null) return found;
    }
    return asPubliclyDeclared(type.getSuperclass(), method);
  }
}
