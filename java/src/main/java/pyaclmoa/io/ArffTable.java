package pyaclmoa.io;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Chosen columns of an ARFF file. Any number of threads may each read its rows. */
public final class ArffTable {
  /** A sparse file with fewer such columns is held dense, where trees can use it. */
  public static final int FEWEST_SPARSE = 1024;

  private final ArffHeader header;
  private final ArffColumn[] columns;
  private final int[] kept;
  private final int[] sparse;
  private final long limit;
  private long rowsSurveyed;

  /**
   * Reads the rows once if the header does not list every category.
   *
   * @param kept the columns to give, in order, counted from 0
   * @param nominal the columns to take as categories whatever their declared type
   * @param limit the most rows to read
   */
  public ArffTable(ArffHeader header, int[] kept, int[] nominal, long limit) throws IOException {
    this.header = header;
    this.kept = kept.clone();
    this.limit = limit;
    BitSet isKept = setOf(kept);
    BitSet isNominal = setOf(nominal);
    columns = new ArffColumn[header.attributes().size()];
    Arrays.setAll(
        columns, i -> new ArffColumn(header.attributes().get(i), isKept.get(i), isNominal.get(i)));
    sparse = startsSparse() ? sparseAmongKept() : new int[0];
    if (Arrays.stream(columns).anyMatch(ArffColumn::needsFirstPass)) {
      try (ArffRows rows = rows(true, true)) {
        double[] row = new double[kept.length];
        for (; rows.next(row); rows.takePairs()) {
          rowsSurveyed++; // Reading a row notes its categories.
        }
      }
    }
  }

  public List<ArffColumn> columns() {
    List<ArffColumn> chosen = new ArrayList<>();
    for (int index : kept) {
      chosen.add(columns[index]);
    }
    return chosen;
  }

  /** The number of rows, or 0 if the header lists every category and none had to be read. */
  public long rowsSurveyed() {
    return rowsSurveyed;
  }

  /** For each chosen column, whether it is one of a sparse file's many numbers or flags. */
  public boolean[] sparseColumns() {
    BitSet isSparse = setOf(sparse);
    boolean[] flags = new boolean[kept.length];
    for (int place = 0; place < kept.length; place++) {
      flags[place] = isSparse.get(kept[place]);
    }
    return flags;
  }

  /** The places of the chosen columns that are not plain numbers, which may be few of many. */
  public int[] otherThanNumbers() {
    return IntStream.range(0, kept.length)
        .filter(place -> columns[kept[place]].type() != ArffColumn.Type.NUMERIC)
        .toArray();
  }

  /** With {@code sparseAsPairs}, a row leaves out the sparse columns, which come as pairs. */
  public ArffRows rows(boolean sparseAsPairs) throws IOException {
    return rows(sparseAsPairs, false);
  }

  private ArffRows rows(boolean sparseAsPairs, boolean firstPass) throws IOException {
    int[] paired = sparseAsPairs ? sparse : new int[0];
    BitSet isPaired = setOf(paired);
    int[] dense = Arrays.stream(kept).filter(index -> !isPaired.get(index)).toArray();
    return new ArffRows(header.dataLines(), columns, dense, paired, limit, firstPass);
  }

  private boolean startsSparse() throws IOException {
    try (Lines lines = header.dataLines()) {
      while (lines.advance()) {
        ArffLine line = new ArffLine(lines.line());
        if (!line.atEnd()) {
          return line.skip('{');
        }
      }
      return false;
    }
  }

  /** The last column is left dense, as it is the class or may be taken for it. */
  private int[] sparseAmongKept() {
    int[] found =
        Arrays.stream(kept, 0, kept.length - 1).filter(i -> columns[i].isNumberOrFlag()).toArray();
    return found.length < FEWEST_SPARSE ? new int[0] : found;
  }

  private static BitSet setOf(int[] indices) {
    BitSet set = new BitSet();
    for (int index : indices) {
      set.set(index);
    }
    return set;
  }
}
