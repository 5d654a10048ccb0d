package wekabridge;

import java.nio.charset.StandardCharsets;

/** Spells ARFF rows in UTF-8. Unlike Weka's writer, which rounds to six decimals, it keeps every double. */
public final class RowWriter {
  private static final double[] POWERS_OF_TEN = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

  private final String[][] tokens;
  private final StringBuilder text = new StringBuilder();

  public RowWriter(int width) {
    tokens = new String[width][];
  }

  /** From now on, this column's cells are positions among these tokens. */
  public void spell(int column, String[] quoted) {
    tokens[column] = quoted;
  }

  public byte[] dense(double[] cells, double[] weights) {
    int next = 0;
    for (double weight : weights) {
      for (int column = 0; column < tokens.length; column++) {
        if (column > 0) text.append(',');
        cell(column, cells[next++]);
      }
      endRow(weight);
    }
    return flush();
  }

  public byte[] sparse(int[] starts, int[] columns, double[] cells, double[] weights) {
    for (int row = 0; row < weights.length; row++) {
      text.append('{');
      for (int at = starts[row]; at < starts[row + 1]; at++) {
        if (at > starts[row]) text.append(',');
        text.append(columns[at]).append(' ');
        cell(columns[at], cells[at]);
      }
      text.append('}');
      endRow(weights[row]);
    }
    return flush();
  }

  private void cell(int column, double value) {
    if (Double.isNaN(value)) text.append('?');
    else if (tokens[column] != null) text.append(tokens[column][(int) value]);
    else number(value);
  }

  /** Most measurements have few decimals, and those are far quicker to spell than by Double.toString. */
  private void number(double value) {
    double size = Math.abs(value);
    for (int decimals = 0; decimals < POWERS_OF_TEN.length; decimals++) {
      double power = POWERS_OF_TEN[decimals];
      double digits = Math.rint(size * power);
      if (digits >= 1e15) break;
      // Both operands are exact, so the quotient is the very double that a reader makes of these digits.
      if (digits / power == size) {
        if (Math.copySign(1, value) < 0) text.append('-');
        long whole = (long) size;
        text.append(whole);
        if (decimals > 0) {
          // A leading 1 keeps the fraction's leading zeros; the point then takes its place.
          int point = text.length();
          text.append((long) digits - (whole - 1) * (long) power).setCharAt(point, '.');
        }
        return;
      }
    }
    text.append(value);
  }

  private void endRow(double weight) {
    if (weight != 1) {
      text.append(",{");
      number(weight);
      text.append('}');
    }
    text.append('\n');
  }

  private byte[] flush() {
    byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
    text.setLength(0);
    return bytes;
  }
}
