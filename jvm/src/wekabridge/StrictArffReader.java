package wekabridge;

import java.io.IOException;
import java.io.Reader;
import java.io.StreamTokenizer;
import java.nio.charset.StandardCharsets;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.converters.ArffLoader;

/** Weka's ARFF reader, fed a block of lines at a time, and refusing the surplus values that it would drop. */
public final class StrictArffReader extends ArffLoader.ArffReader {
  private final Feed feed;
  private final boolean hasBags;
  private int column = -1; // Of the token being read in a dense row; negative elsewhere.

  private StrictArffReader(Feed feed) throws IOException {
    super(feed, 0, true);
    this.feed = feed;
    hasBags = m_Data.checkForAttributeType(Attribute.RELATIONAL);
    useUtc(m_Data);
  }

  private StrictArffReader(Feed feed, Instances header) throws IOException {
    super(feed, header, 0, 0, true);
    this.feed = feed;
    hasBags = false;
  }

  /** Reads the header from the first lines of a file, in UTF-8. Any rows among them are left for `rows`. */
  public static StrictArffReader open(byte[] lines) throws IOException {
    return new StrictArffReader(new Feed().add(new String(lines, StandardCharsets.UTF_8)));
  }

  /** The rows up to the end of these further lines. All blocks share one header, with its strings and bags. */
  public Instances rows(byte[] lines) throws IOException {
    feed.add(new String(lines, StandardCharsets.UTF_8));
    Instances rows = new Instances(m_Data, 0);
    for (Instance row; (row = readInstance(m_Data)) != null; ) rows.add(row);
    return rows;
  }

  @Override
  protected Instance getInstanceFull(boolean checkEnd) throws IOException {
    column = 0;
    if (hasBags) checkBag();
    Instance row = super.getInstanceFull(checkEnd);
    column = -1;
    return row;
  }

  @Override
  protected void getNextToken() throws IOException {
    super.getNextToken();
    if (hasBags && column >= 0) {
      column++;
      checkBag();
    }
  }

  @Override
  protected double getInstanceWeight() throws IOException {
    int next = m_Tokenizer.nextToken();
    if (next == StreamTokenizer.TT_EOL || next == StreamTokenizer.TT_EOF) return Double.NaN;
    if (next != '{') {
      errorMessage(
          "the row holds more values than the " + m_Data.numAttributes() + " that the header declares"
              + " (quote text that has spaces or commas, and write decimals with a point)");
    }
    m_Tokenizer.pushBack();
    double weight = super.getInstanceWeight();
    if (Double.isNaN(weight)) errorMessage("a number is expected as the row's weight");
    return weight;
  }

  @Override
  protected void errorMessage(String problem) throws IOException {
    // Having read the end of a line, the tokenizer already counts the next one.
    int line = getLineNo() - (m_Tokenizer.ttype == StreamTokenizer.TT_EOL ? 1 : 0);
    String token = m_Tokenizer.sval;
    boolean show = token != null && !problem.contains(token + ",") && m_Tokenizer.ttype != StreamTokenizer.TT_EOL;
    String found = show ? ", found '" + token.substring(0, Math.min(token.length(), 60)) + "'" : "";
    throw new IOException("line " + line + ": " + problem + found);
  }

  /** Weka reads a bag with a lenient reader of its own, so read it strictly first. */
  private void checkBag() throws IOException {
    Attribute attribute = m_Data.attribute(column);
    if (!attribute.isRelationValued() || m_Tokenizer.ttype != StreamTokenizer.TT_WORD) return;
    try {
      Instances header = attribute.relation().stringFreeStructure();
      new StrictArffReader(new Feed().add(m_Tokenizer.sval), header).rows(new byte[0]);
    } catch (IOException problem) {
      throw new IOException("line " + getLineNo() + ": in the bag '" + attribute.name() + "', " + problem.getMessage());
    }
  }

  private static void useUtc(Instances header) {
    for (int at = 0; at < header.numAttributes(); at++) {
      Attribute attribute = header.attribute(at);
      if (attribute.isDate()) Dates.inUtc(attribute);
      if (attribute.isRelationValued()) useUtc(attribute.relation());
    }
  }

  /** Text that can be topped up. The tokenizer reads single characters, and the JDK's readers lock for each. */
  private static final class Feed extends Reader {
    private static final int MOST_READS_AT_END = 100;
    private String text = "";
    private int next;
    private int readsAtEnd;

    Feed add(String more) {
      text = next == text.length() ? more : text.substring(next) + more;
      next = readsAtEnd = 0;
      return this;
    }

    @Override
    public int read() throws IOException {
      if (next < text.length()) return text.charAt(next++);
      // Several of Weka's loops wait for the end of a line, and would go on forever in a file that has none left.
      if (++readsAtEnd > MOST_READS_AT_END) throw new IOException("the file is cut short in the middle of its last line");
      return -1;
    }

    @Override
    public int read(char[] buffer, int offset, int length) {
      if (next == text.length()) return -1;
      int count = Math.min(length, text.length() - next);
      text.getChars(next, next + count, buffer, offset);
      next += count;
      return count;
    }

    @Override
    public void close() {}
  }
}
