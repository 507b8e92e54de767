package pyaclmoa.io;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One pass over the data lines of an ARFF file, dense or sparse. */
public final class ArffRows implements Rows {
  private static final int NOT_SPARSE = -1;

  private final Lines lines;
  private final Lines.Mark start;
  private final ArffColumn[] columns;
  private final int[] kept;
  private final boolean firstPass;
  private final int[] sparsePlaces;
  private final double[] cells;
  private DoubleStream.Builder pairs = DoubleStream.builder();
  private IntStream.Builder pairEnds = IntStream.builder();
  private final boolean hasSparse;
  private int pairCount;
  private long rowsAllowed;

  /**
   * @param kept the columns that each row is given
   * @param sparse the columns whose non-zeros are given as pairs instead, in the file's order
   */
  ArffRows(
      Lines lines, ArffColumn[] columns, int[] kept, int[] sparse, long limit, boolean firstPass) {
    this.lines = lines;
    this.columns = columns;
    this.kept = kept;
    this.firstPass = firstPass;
    start = lines.mark();
    cells = new double[columns.length];
    rowsAllowed = limit;
    hasSparse = sparse.length > 0;
    sparsePlaces = new int[columns.length];
    Arrays.fill(sparsePlaces, NOT_SPARSE);
    for (int place = 0; place < sparse.length; place++) {
      sparsePlaces[sparse[place]] = place;
    }
  }

  @Override
  public boolean next(double[] row) throws IOException {
    while (rowsAllowed > 0 && lines.advance()) {
      ArffLine line = new ArffLine(lines.line());
      if (!line.atEnd()) {
        parse(line);
        for (int column = 0; column < kept.length; column++) {
          row[column] = cells[kept[column]];
        }
        if (hasSparse) {
          pairEnds.add(pairCount);
        }
        rowsAllowed--;
        return true;
      }
    }
    return false;
  }

  /** For each row since the last {@link #takePairs}, the number of pairs up to its end. */
  public int[] pairEnds() {
    return pairEnds.build().toArray();
  }

  /** The non-zeros since the last call: each one's place among the sparse columns, and value. */
  public double[] takePairs() {
    double[] taken = pairs.build().toArray();
    pairs = DoubleStream.builder();
    pairEnds = IntStream.builder();
    pairCount = 0;
    return taken;
  }

  /** A guess from the file's size and the rows read so far. */
  public long estimateRemaining() throws IOException {
    return Math.min(rowsAllowed, lines.estimateRemaining(start));
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }

  private void parse(ArffLine line) throws IOException {
    if (line.skip('{')) {
      parseSparse(line);
    } else {
      for (int column = 0; column < columns.length; column++) {
        parseCell(line, column);
      }
    }
    while (line.skip(',')) {
      // Trailing commas hold nothing.
    }
    // A row is one label, whatever its weight.
    if (!line.atEnd() && !line.rest().matches("\\{\\s*[-+.\\deE]+\\s*}[\\s,]*(%.*)?")) {
      String last = ArffLine.quote(columns[columns.length - 1].name());
      throw lines.refusal(
          ArffLine.quote(line.rest())
              + " follows the last column, "
              + last
              + ": remove it, or quote a value that holds a comma or a space.");
    }
  }

  private void parseSparse(ArffLine line) throws IOException {
    BitSet given = new BitSet();
    for (int index = -1; !line.skip('}'); ) {
      index = parseIndex(line, index + 1);
      parseCell(line, index);
      if (sparsePlaces[index] == NOT_SPARSE) {
        given.set(index);
      }
    }
    for (int column : kept) {
      cells[column] = given.get(column) ? cells[column] : columns[column].omitted(firstPass);
    }
  }

  private int parseIndex(ArffLine line, int least) throws IOException {
    if (line.atEnd()) {
      throw lines.refusal("the sparse row is cut off: end it with }.");
    }
    try {
      double index = line.number();
      if (index >= least && index < columns.length && index == (int) index) {
        return (int) index;
      }
    } catch (IllegalArgumentException notANumber) {
      // Refused below.
    }
    throw lines.refusal(
        "the sparse row has a wrong index: write them rising from 0 to "
            + (columns.length - 1)
            + ", each before its value.");
  }

  private void parseCell(ArffLine line, int column) throws IOException {
    try {
      cells[column] = columns[column].read(line, firstPass);
    } catch (IllegalArgumentException invalid) {
      String name = ArffLine.quote(columns[column].name());
      throw new IllegalArgumentException(
          "line " + lines.number() + ", column " + name + ": " + invalid.getMessage());
    }
    if (sparsePlaces[column] != NOT_SPARSE && cells[column] != 0) {
      pairs.add(sparsePlaces[column]).add(cells[column]);
      pairCount++;
    }
    line.skip(',');
  }
}
