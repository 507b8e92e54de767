package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The numeric inputs of a linear model: a constant, then each number in recent deviations. It
 * measures those on memory, where a wild value can be told from the rest and pulled in.
 */
final class Standardiser implements Serializable {
  private static final int SPAN = 1000;
  private static final int ROWS_MEASURED = 128;
  private static final int LABELS_BETWEEN = 256;

  /** Later measures move it only so far, because each move jolts the linear models. */
  private static final double SETTLED_RATE = 0.15;

  private static final double MOST_DEVIATIONS = 4;

  /** The share of values at each end that lie outside a column's usual range. */
  private static final double TAIL = 0.05;

  /** A value is wild if it lies further out than this many such ranges. */
  private static final double FENCE = 3;

  private final int[] columns;
  private final double[] means;
  private final double[] spreads;
  private final double[] scales;

  Standardiser(boolean[] nominal) {
    columns = IntStream.range(0, nominal.length).filter(i -> !nominal[i]).toArray();
    means = new double[columns.length];
    spreads = new double[columns.length];
    scales = new double[columns.length];
  }

  int size() {
    return 1 + columns.length;
  }

  /** A missing value counts as the mean. */
  double[] of(double[] features) {
    double[] numbers = new double[size()];
    numbers[0] = 1;
    for (int i = 0; i < columns.length; i++) {
      double value = features[columns[i]];
      double deviations = value == Memory.MISSING ? 0 : (value - means[i]) * scales[i];
      boolean extreme = Math.abs(deviations) > MOST_DEVIATIONS;
      numbers[1 + i] = extreme ? Math.copySign(MOST_DEVIATIONS, deviations) : deviations;
    }
    return numbers;
  }

  /** Hears of memory's latest row. It measures again as the rows double, and then at intervals. */
  void follow(Memory memory) {
    if (Long.bitCount(memory.rowsAdded()) > 1 && memory.rowsAdded() % LABELS_BETWEEN > 0) {
      return;
    }
    int ages = Math.min(memory.size(), SPAN);
    int[] rows = new int[Math.min(ages, ROWS_MEASURED)];
    Arrays.setAll(rows, i -> memory.rowAged(i * ages / rows.length));
    double[] values = new double[rows.length];
    for (int i = 0; i < columns.length; i++) {
      int count = 0;
      for (int row : rows) {
        values[count] = memory.cells()[row + columns[i]];
        count += values[count] == Memory.MISSING ? 0 : 1;
      }
      if (count > 0) {
        measure(i, values, count, memory.rowsAdded() > LABELS_BETWEEN ? SETTLED_RATE : 1);
      }
    }
  }

  private void measure(int i, double[] values, int count, double rate) {
    Arrays.sort(values, 0, count);
    int tail = Math.min((count - 1) / 2, 1 + (int) (TAIL * count));
    double low = values[tail];
    double high = values[count - 1 - tail];
    double reach = high > low ? FENCE * (high - low) : Double.POSITIVE_INFINITY;
    double sum = 0;
    double squares = 0;
    for (int row = 0; row < count; row++) {
      double gap = Math.max(-reach, Math.min(high - low + reach, values[row] - low));
      sum += gap;
      squares += gap * gap;
    }
    double variance = squares / count - sum / count * (sum / count);
    means[i] = (1 - rate) * means[i] + rate * (low + sum / count);
    spreads[i] = (1 - rate) * spreads[i] + rate * Math.sqrt(Math.max(0, variance));
    scales[i] = spreads[i] > 0 ? 1 / spreads[i] : 0;
  }
}
