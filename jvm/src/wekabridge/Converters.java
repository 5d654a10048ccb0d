package wekabridge;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import org.w3c.dom.Element;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.core.converters.LibSVMSaver;
import weka.core.json.JSONInstances;
import weka.core.json.JSONNode;
import weka.core.xml.XMLDocument;
import weka.core.xml.XMLInstances;

/** Weka's XRFF, JSON and LibSVM converters, from and to bytes. */
public final class Converters {
  private static final int XRFF_BLOCK_ROWS = 500;

  private Converters() {}

  public static byte[] writeLibSvm(Instances data) throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    LibSVMSaver saver = new LibSVMSaver();
    saver.setDoNotCheckCapabilities(true);
    saver.setClassIndex(String.valueOf(data.classIndex() + 1));
    saver.setDestination(content);
    saver.setInstances(data);
    saver.writeBatch();
    return content.toByteArray();
  }

  public static Instances readJson(byte[] content) throws Exception {
    Reader text = new InputStreamReader(new ByteArrayInputStream(content), StandardCharsets.UTF_8);
    Instances data = JSONInstances.toInstances(JSONNode.read(text));
    if (data == null) throw new IOException("it is not a table as Weka writes one in JSON");
    return data;
  }

  public static Instances readXrff(byte[] content) throws Exception {
    return new ExactXrff().parse(content);
  }

  /** Weka's time grows with the square of the rows, so it writes blocks, whose rows are joined under one header. */
  public static byte[] writeXrff(Instances data) throws Exception {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    for (int first = 0; first == 0 || first < data.size(); first += XRFF_BLOCK_ROWS) {
      int count = Math.min(XRFF_BLOCK_ROWS, data.size() - first);
      XMLInstances document = new ExactXrff();
      document.setInstances(new Instances(data, first, count));
      String text = document.toString();
      int start = first == 0 ? 0 : text.indexOf('\n', text.indexOf("<instances>"));
      int end = first + count == data.size() ? text.length() : text.lastIndexOf('\n', text.lastIndexOf("</instances>"));
      content.write(text.substring(start, end).getBytes(StandardCharsets.UTF_8));
    }
    return content.toByteArray();
  }

  /** Writes numbers in full, and refuses the short rows and unknown labels that Weka would make up values for. */
  private static final class ExactXrff extends XMLInstances {
    private static final long serialVersionUID = 1;
    private int row;
    private int depth;

    ExactXrff() throws Exception {}

    Instances parse(byte[] content) throws Exception {
      read(new ByteArrayInputStream(content));
      return dataFromXML(headerFromXML());
    }

    /** XRFF keeps an attribute's weight among its metadata, which Weka neither fills in nor applies. */
    @Override
    protected void addAttribute(Element parent, Attribute attribute) {
      super.addAttribute(parent, attribute);
      if (attribute.weight() == 1) return;
      Element property = getDocument().createElement(TAG_PROPERTY);
      property.setAttribute(ATT_NAME, "weight");
      property.setTextContent(Double.toString(attribute.weight()));
      parent.getLastChild().appendChild(getDocument().createElement(TAG_METADATA)).appendChild(property);
    }

    @Override
    protected Attribute createAttribute(Element element) throws Exception {
      Attribute attribute = super.createAttribute(element);
      Properties metadata = createMetadata(element);
      if (metadata != null) attribute.setWeight(Double.parseDouble(metadata.getProperty("weight", "1")));
      return attribute;
    }

    @Override
    protected void addInstance(Element parent, Instance instance) {
      super.addInstance(parent, instance);
      Element added = (Element) parent.getLastChild();
      if (instance.weight() != 1) added.setAttribute(ATT_WEIGHT, Double.toString(instance.weight()));
      int at = 0;
      for (Element value : XMLDocument.getChildTags(added, TAG_VALUE)) {
        if (instance.attributeSparse(at).type() == Attribute.NUMERIC && !instance.isMissingSparse(at)) {
          value.setTextContent(Double.toString(instance.valueSparse(at)));
        }
        at++;
      }
    }

    @Override
    protected Instance createInstance(Instances header, Element element) throws Exception {
      if (depth++ == 0) row++;
      try {
        return checked(super.createInstance(header, element), header, element);
      } catch (Exception problem) {
        throw depth > 1 ? problem : new IOException("instance " + row + ": " + problem.getMessage());
      } finally {
        depth--;
      }
    }

    private static Instance checked(Instance instance, Instances header, Element element) throws IOException {
      int count = XMLDocument.getChildTags(element, TAG_VALUE).size();
      if (!(instance instanceof SparseInstance) && count != header.numAttributes()) {
        throw new IOException("it has " + count + " values for " + header.numAttributes() + " attributes");
      }
      for (int at = 0; at < instance.numValues(); at++) {
        Attribute attribute = header.attribute(instance.index(at));
        if (attribute.isNominal() && instance.valueSparse(at) < 0) {
          throw new IOException("its value of '" + attribute.name() + "' is not among the declared labels");
        }
      }
      return instance;
    }
  }
}
