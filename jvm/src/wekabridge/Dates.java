package wekabridge;

import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.util.Arrays;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Dates that read the same in any JVM. Weka formats them in the default zone and locale, which are
 * not ours to change in a JVM that the user started.
 */
public final class Dates {
  private static final TimeZone LOCAL_ZONE = TimeZone.getDefault();

  private Dates() {}

  /** Makes UTC the default, in a JVM that is ours. */
  public static void useUtc() {
    System.setProperty("user.timezone", "UTC");
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
  }

  /** The zone in which plain Weka would read dates on this machine. */
  public static String localZone() {
    return LOCAL_ZONE.getID();
  }

  /** The zone in which an attribute's dates were read. */
  public static String zone(Attribute attribute) throws ReflectiveOperationException {
    return format(attribute).getTimeZone().getID();
  }

  /** Gives a column in UTC the times that show the same clock readings in another zone. */
  public static void moveTo(Instances data, int column, String zoneName) throws ReflectiveOperationException {
    TimeZone zone = TimeZone.getTimeZone(zoneName);
    format(data.attribute(column)).setTimeZone(zone);
    for (Instance row : data) {
      long reading = (long) row.value(column);
      long roughly = reading - zone.getOffset(reading - zone.getRawOffset());
      row.setValue(column, row.value(column) - zone.getOffset(roughly));
    }
  }

  static Attribute inUtc(Attribute attribute) {
    try {
      Object info = Fields.of(attribute, "m_AttributeInfo");
      Fields.named(info, "m_DateFormat").set(info, utcFormat(attribute.getDateFormat()));
    } catch (ReflectiveOperationException cause) {
      throw new IllegalStateException("This version of Weka stores date formats in another way", cause);
    }
    return attribute;
  }

  /** The times in UTC that show the same clock reading as these do in the attribute's own zone. */
  public static double[] clockReadings(Attribute attribute, double[] times) throws ReflectiveOperationException {
    TimeZone zone = format(attribute).getTimeZone();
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

  private static SimpleDateFormat format(Attribute attribute) throws ReflectiveOperationException {
    return Fields.of(Fields.of(attribute, "m_AttributeInfo"), "m_DateFormat");
  }
}
