package moa.streams;

import com.github.javacliparser.FileOption;
import com.github.javacliparser.FlagOption;
import com.github.javacliparser.IntOption;
import com.github.javacliparser.StringOption;
import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import moa.capabilities.CapabilitiesHandler;
import moa.capabilities.Capability;
import moa.capabilities.ImmutableCapabilities;
import moa.core.InstanceExample;
import moa.core.ObjectRepository;
import moa.options.AbstractOptionHandler;
import moa.tasks.TaskMonitor;
import pyaclmoa.engine.Tail;
import pyaclmoa.io.ArffColumn;
import pyaclmoa.io.ArffHeader;
import pyaclmoa.io.ArffRows;
import pyaclmoa.io.ArffTable;

/**
 * A classification stream from an ARFF file, with the class last. Strings and a numeric class
 * become categories, dates become milliseconds since 1970 UTC, and weights are dropped.
 */
public class ArffStream extends AbstractOptionHandler
    implements InstanceStream, CapabilitiesHandler {
  private static final long serialVersionUID = 1L;

  public final FileOption arffFileOption =
      new FileOption("arffFile", 'f', "The ARFF file, plain or gzipped.", null, "arff", false);
  public final IntOption classIndexOption =
      new IntOption(
          "classIndex",
          'c',
          "The class column, from 1; -1 is the last.",
          -1,
          -1,
          Integer.MAX_VALUE);
  public final StringOption ignoreOption =
      new StringOption("ignore", 'x', "Columns to leave out, as in 1,4.", "");
  public final StringOption nominalOption =
      new StringOption("nominal", 'n', "Numeric columns to take as categories, as in 2,3.", "");
  public final StringOption encodingOption =
      new StringOption("encoding", 'e', "The file's text encoding.", "UTF-8");
  public final IntOption limitOption =
      new IntOption("limit", 'l', "The most rows to read; -1 is all.", -1, -1, Integer.MAX_VALUE);

  public final FlagOption sparseOption =
      new FlagOption("sparse", 's', "Keep a wide, sparse file sparse. Only for RollingEnsemble.");

  private InstancesHeader header;
  private transient ArffTable table;
  private transient ArffRows rows;
  private transient double[] coming;
  private transient int width;
  private transient boolean hasMore;

  @Override
  public String getPurposeString() {
    return "Reads an ARFF file strictly, with its dates and strings, in constant memory.";
  }

  @Override
  protected void prepareForUseImpl(TaskMonitor monitor, ObjectRepository repository) {
    table = null;
    restart();
  }

  @Override
  public void restart() {
    try {
      if (table == null) {
        table = openTable();
        header = headerOf(table);
        width = table.columns().size();
      }
      if (rows != null) {
        rows.close();
      }
      rows = table.rows(sparseOption.isSet());
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    readAhead();
  }

  @Override
  public InstancesHeader getHeader() {
    return header;
  }

  @Override
  public boolean hasMoreInstances() {
    return hasMore;
  }

  @Override
  public InstanceExample nextInstance() {
    Instance instance = new DenseInstance(1, coming);
    instance.setDataset(header);
    readAhead();
    return new InstanceExample(instance);
  }

  @Override
  public long estimatedRemainingInstances() {
    try {
      return hasMore ? 1 + rows.estimateRemaining() : 0;
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  @Override
  public boolean isRestartable() {
    return true;
  }

  @Override
  public void getDescription(StringBuilder description, int indent) {}

  @Override
  public ImmutableCapabilities defineImmutableCapabilities() {
    return new ImmutableCapabilities(Capability.VIEW_STANDARD, Capability.VIEW_LITE);
  }

  private void readAhead() {
    coming = new double[header.numAttributes()];
    try {
      hasMore = rows.next(coming);
      if (header.numAttributes() < width) {
        coming = Tail.ofSparseColumns(coming, rows.takePairs());
      }
      if (!hasMore) {
        rows.close();
      }
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    } catch (IllegalArgumentException invalid) {
      throw new IllegalArgumentException(arffFileOption.getValue() + ": " + invalid.getMessage());
    }
  }

  private ArffTable openTable() throws IOException {
    File file = arffFileOption.getFile();
    if (file == null) {
      throw new IllegalArgumentException("ArffStream has no file: choose one with -f.");
    }
    ArffHeader declared = ArffHeader.read(file, Charset.forName(encodingOption.getValue()));
    int width = declared.attributes().size();
    List<Integer> kept = new ArrayList<>(IntStream.range(0, width).boxed().toList());
    kept.removeAll(indices(ignoreOption.getValue(), width));
    int classNumber = classIndexOption.getValue();
    Integer target = classNumber < 0 ? kept.getLast() : index("" + classNumber, width);
    kept.remove(target);
    kept.add(target);
    List<Integer> nominal = indices(nominalOption.getValue(), width);
    boolean trusted = nominal.contains(target);
    nominal.add(target);
    long limit = limitOption.getValue() < 0 ? Long.MAX_VALUE : limitOption.getValue();
    ArffTable opened = new ArffTable(declared, toArray(kept), toArray(nominal), limit);
    ArffColumn labels = opened.columns().get(kept.size() - 1);
    if (!trusted && labels.looksContinuousOrLikeAnId(opened.rowsSurveyed())) {
      throw new IllegalArgumentException(
          "The class column '"
              + labels.name()
              + "' looks continuous, or like an id: choose another with -c, or keep it with -n "
              + (target + 1)
              + ".");
    }
    return opened;
  }

  private InstancesHeader headerOf(ArffTable table) {
    List<Attribute> attributes = new ArrayList<>();
    boolean[] sparse = table.sparseColumns();
    int place = 0;
    for (ArffColumn column : table.columns()) {
      if (sparse[place++] && sparseOption.isSet()) {
        continue;
      }
      attributes.add(
          column.isNominal()
              ? new Attribute(column.name(), new ArrayList<>(column.categories()))
              : new Attribute(column.name()));
    }
    Instances structure = new Instances(arffFileOption.getFile().getName(), attributes, 0);
    structure.setClassIndex(attributes.size() - 1);
    return new InstancesHeader(structure);
  }

  private static List<Integer> indices(String numbers, int width) {
    List<Integer> indices = new ArrayList<>();
    for (String number : numbers.split("[,\\s]+")) {
      if (!number.isEmpty()) {
        indices.add(index(number, width));
      }
    }
    return indices;
  }

  private static int index(String number, int width) {
    int index = number.matches("\\d{1,9}") ? Integer.parseInt(number) - 1 : -1;
    if (index < 0 || index >= width) {
      throw new IllegalArgumentException(
          "ArffStream has no column '" + number + "': give a number from 1 to " + width + ".");
    }
    return index;
  }

  private static int[] toArray(List<Integer> indices) {
    return indices.stream().mapToInt(Integer::intValue).toArray();
  }
}
