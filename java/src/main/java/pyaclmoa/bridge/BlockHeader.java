package pyaclmoa.bridge;

import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import pyaclmoa.engine.Tail;
import pyaclmoa.strategy.Coordinates;

/** Reads Python's blocks of rows as MOA instances. Names stay in Python; the class is last. */
public final class BlockHeader {
  /** The size that marks a numeric column. */
  public static final int NUMERIC = -1;

  private final InstancesHeader header;
  private final boolean hasTails;

  /** Takes each column's number of categories, and whether a {@link Tail} follows each row. */
  public BlockHeader(int[] sizes, boolean hasTails) {
    this.hasTails = hasTails;
    List<Attribute> attributes = new ArrayList<>();
    for (int size : sizes) {
      String name = "column" + attributes.size();
      List<String> categories = new ArrayList<>();
      while (categories.size() < size) {
        categories.add(Integer.toString(categories.size()));
      }
      attributes.add(size == NUMERIC ? new Attribute(name) : new Attribute(name, categories));
    }
    header = new InstancesHeader(new Instances("stream", attributes, 0));
    header.setClassIndex(sizes.length - 1);
  }

  /** ACLStream's coordinates for the block's rows, axis by axis. */
  public double[][] coordinates(DoubleBuffer block) {
    List<Instance> rows = new ArrayList<>();
    while (block.hasRemaining()) {
      rows.add(next(block));
    }
    return Coordinates.of(rows);
  }

  public InstancesHeader forMoa() {
    return header;
  }

  Instance next(DoubleBuffer block) {
    int width = header.numAttributes();
    int tail = hasTails ? 1 + 2 * (int) block.get(block.position() + width) : 0;
    double[] values = new double[width + tail];
    block.get(values);
    Instance row = new DenseInstance(1, values);
    row.setDataset(header);
    return row;
  }
}
