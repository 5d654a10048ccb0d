package wekabridge;

import java.lang.reflect.Field;
import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.util.Arrays;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import weka.core.Attribute;
import weka.core.DateAttributeInfo;

/**
 * Dates that read the same in any JVM. Weka formats them in the default zone and locale, which are
 * not ours to change in a JVM that the user started.
 */
public final class Dates {
  private Dates() {}

  static Attribute inUtc(Attribute attribute) {
    try {
      formatField().set(info(attribute), utcFormat(attribute.getDateFormat()));
    } catch (ReflectiveOperationException cause) {
      throw new IllegalStateException("This version of Weka stores date formats in another way", cause);
    }
    return attribute;
  }

  /** The times in UTC that show the same clock reading as these do in the attribute's own zone. */
  public static double[] clockReadings(Attribute attribute, double[] times) throws ReflectiveOperationException {
    TimeZone zone = ((SimpleDateFormat) formatField().get(info(attribute))).getTimeZone();
    return Arrays.stream(times).map(time -> time + zone.getOffset((long) time)).toArray();
  }

  /** Each time as text, or null where the pattern can't hold it. */
  public static String[] format(String pattern, double[] times) throws ParseException {
    SimpleDateFormat writer = utcFormat(pattern);
    SimpleDateFormat reader = utcFormat(pattern);
    String[] texts = new String[times.length];
    for (int at = 0; at < times.length; at++) {
      String text = writer.format(new Date((long) times[at]));
      if (reader.parse(text).getTime() == times[at]) texts[at] = text;
    }
    return texts;
  }

  private static SimpleDateFormat utcFormat(String pattern) {
    GregorianCalendar calendar = new GregorianCalendar(TimeZone.getTimeZone("UTC"), Locale.US);
    calendar.setGregorianChange(new Date(Long.MIN_VALUE)); // pandas has no Julian calendar.
    SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.US);
    format.setCalendar(calendar);
    format.setLenient(false);
    return format;
  }

  private static Object info(Attribute attribute) throws ReflectiveOperationException {
    Field field = Attribute.class.getDeclaredField("m_AttributeInfo");
    field.setAccessible(true);
    return field.get(attribute);
  }

  private static Field formatField() throws ReflectiveOperationException {
    Field field = DateAttributeInfo.class.getDeclaredField("m_DateFormat");
    field.setAccessible(true);
    return field;
  }
}
