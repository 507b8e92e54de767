package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The latest labelled rows, and beside them the latest few of each class, so that no class is
 * crowded out. Rows lie end to end in one array, and a row is known by where it starts.
 */
final class Memory implements Serializable {
  /** Stands for a missing value, and lies above every real one. */
  static final double MISSING = 1e151;

  /** Rows older than this many spans are never drawn for their age. */
  static final int SPANS_KEPT = 4;

  private static final int MOST_CELLS = 1 << 24;
  private static final int MOST_CELLS_BY_CLASS = MOST_CELLS / 4;
  private static final int KEPT_OF_EACH_CLASS = 64;

  /** A sample takes one row of each class for every so many labels of its span. */
  private static final double SPAN_PER_KEPT_ROW = 16;

  /** Copies of the latest rows that it was given. */
  private final class Ring implements Serializable {
    private final int capacity;
    private int[] rows = new int[1];
    private int size;
    private int newest = -1;

    Ring(int capacity) {
      this.capacity = capacity;
    }

    /** With no room, it stops growing at two rows. */
    void add(double[] features, int label, boolean room) {
      if (++newest == size) {
        if (size < capacity && (room || size < 2)) {
          rows = size < rows.length ? rows : Arrays.copyOf(rows, 2 * size);
          rows[size++] = newRow();
        } else {
          newest = 0;
        }
      }
      System.arraycopy(features, 0, cells, rows[newest], width());
      cells[rows[newest] + width()] = label;
      cells[rows[newest] + width() + 1] = rowsAdded;
    }

    int rowAged(int age) {
      return rows[age <= newest ? newest - age : newest - age + size];
    }

    void swapNewest(int place) {
      int row = rows[place];
      rows[place] = rows[newest];
      rows[newest] = row;
    }
  }

  private final boolean[] nominal;
  private final Ring latest;
  private final List<Ring> byClass = new ArrayList<>();
  private double[] cells = {};
  private int end;
  private long rowsAdded;

  Memory(boolean[] nominal, double longestSpan) {
    this.nominal = nominal;
    latest = new Ring((int) Math.ceil(SPANS_KEPT * longestSpan));
  }

  void add(double[] features, int label) {
    rowsAdded++;
    while (byClass.size() <= label) {
      byClass.add(new Ring(KEPT_OF_EACH_CLASS));
    }
    int cellsOfLatest = size() * (width() + 2);
    byClass.get(label).add(features, label, end - cellsOfLatest < MOST_CELLS_BY_CLASS);
    latest.add(features, label, cellsOfLatest < MOST_CELLS);
  }

  /** Makes the latest row change ages with a random one. */
  void buryLatest(SplittableRandom random) {
    latest.swapNewest(random.nextInt(size()));
  }

  int keptOf(int label) {
    return label < classes() ? byClass.get(label).size : 0;
  }

  /** How many labels have come since the last of this class; -1 if there was none. */
  long absenceOf(int label) {
    return keptOf(label) == 0 ? -1 : ageOf(byClass.get(label).rowAged(0));
  }

  /** One of the latest rows of a class that has some. */
  int anyRowOf(int label, SplittableRandom random) {
    return byClass.get(label).rowAged(random.nextInt(keptOf(label)));
  }

  /**
   * Draws rows, sorted by class. A row's chance is 2 exp(-age / span), so that the latest are all
   * taken. Each class also brings its own latest few, however old.
   */
  int[] sample(double span, SplittableRandom random) {
    int ages = (int) Math.min(size(), Math.ceil(SPANS_KEPT * span));
    int ofEachClass = (int) Math.min(KEPT_OF_EACH_CLASS, Math.ceil(span / SPAN_PER_KEPT_ROW));
    int[] drawn = new int[ages + ofEachClass * classes()];
    int count = 0;
    double chance = 2;
    double decay = Math.exp(-1 / span);
    for (int age = 0; age < ages; age++, chance *= decay) {
      drawn[count] = rowAged(age);
      count += chance >= 1 || random.nextDouble() < chance ? 1 : 0;
    }
    for (Ring ring : byClass) {
      for (int place = 0; place < Math.min(ring.size, ofEachClass); place++) {
        int row = ring.rowAged(place);
        if (ageOf(row) >= Math.min(size(), span)) {
          drawn[count++] = row;
        }
      }
    }
    return sortedByClass(drawn, count);
  }

  /** The row added {@code age} labels before the latest. */
  int rowAged(int age) {
    return latest.rowAged(age);
  }

  int label(int row) {
    return (int) cells[row + width()];
  }

  double[] features(int row) {
    return Arrays.copyOfRange(cells, row, row + width());
  }

  /** All rows: a row's value in a column is at {@code row + column}. */
  double[] cells() {
    return cells;
  }

  long rowsAdded() {
    return rowsAdded;
  }

  int size() {
    return latest.size;
  }

  int classes() {
    return byClass.size();
  }

  int width() {
    return nominal.length;
  }

  boolean isNominal(int column) {
    return nominal[column];
  }

  private long ageOf(int row) {
    return rowsAdded - (long) cells[row + width() + 1];
  }

  /** Makes room for a row: its features, its label, and when it came. */
  private int newRow() {
    int row = end;
    end += width() + 2;
    if (end > cells.length) {
      cells = Arrays.copyOf(cells, end + Math.min(end, MOST_CELLS / 4));
    }
    return row;
  }

  private int[] sortedByClass(int[] rows, int count) {
    int[] starts = new int[classes() + 1];
    for (int i = 0; i < count; i++) {
      starts[label(rows[i]) + 1]++;
    }
    for (int c = 0; c < classes(); c++) {
      starts[c + 1] += starts[c];
    }
    int[] sorted = new int[count];
    for (int i = 0; i < count; i++) {
      sorted[starts[label(rows[i])]++] = rows[i];
    }
    return sorted;
  }
}
