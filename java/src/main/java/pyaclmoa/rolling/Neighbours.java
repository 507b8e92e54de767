package pyaclmoa.rolling;

import java.util.Arrays;
import java.util.stream.IntStream;
import pyaclmoa.engine.Resumable;
import pyaclmoa.engine.State;

/**
 * How a row's numbers stand to those of the rows before it. For each column it gives the value less
 * a slow and a quick running mean, its step from the last row, and the usual size of that step.
 * While no column is correlated with its own past, it gives nothing. The rates were tuned on the
 * benchmark streams.
 */
final class Neighbours implements Resumable {
  static final int PER_COLUMN = 4;

  /** Bounds what a live project stores for each request. */
  private static final int MOST_COLUMNS = 32;

  private static final double SLOW_RATE = 1.0 / 64;
  private static final double QUICK_RATE = 1.0 / 16;
  private static final double STEP_RATE = 1.0 / 8;
  private static final double CORRELATION_RATE = 1.0 / 1024;

  /** Between four and five standard errors of a correlation that is followed at that rate. */
  private static final double LEAST_CORRELATION = 0.1;

  // What is kept of each column. A score is a value's gap from the slow mean, in deviations.
  private static final int COUNT = 0;
  private static final int LAST = 1;
  private static final int SLOW_MEAN = 2;
  private static final int QUICK_MEAN = 3;
  private static final int STEP_SIZE = 4;
  private static final int VARIANCE = 5;
  private static final int SCORE = 6;
  private static final int CORRELATION = 7;
  private static final int FIELDS = 8;
  private static final String NAME = "rolling.neighbours";

  private double[] kept = {};

  /** The columns to follow: the first numeric ones. */
  static int[] columnsOf(boolean[] nominal) {
    return IntStream.range(0, nominal.length)
        .filter(i -> !nominal[i])
        .limit(MOST_COLUMNS)
        .toArray();
  }

  double[] of(double[] features, int[] columns) {
    boolean ordered = kept.length == FIELDS * columns.length && isOrdered();
    double[] found = new double[ordered ? PER_COLUMN * columns.length : 0];
    for (int i = 0, at = 0, to = 0; to < found.length; i++, at += FIELDS, to += PER_COLUMN) {
      double value = features[columns[i]];
      if (value == Memory.MISSING || kept[at + COUNT] == 0) {
        Arrays.fill(found, to, to + PER_COLUMN, Memory.MISSING);
      } else {
        found[to] = value - kept[at + SLOW_MEAN];
        found[to + 1] = value - kept[at + QUICK_MEAN];
        found[to + 2] = value - kept[at + LAST];
        found[to + 3] = stepSize(at, value);
      }
    }
    return found;
  }

  void see(double[] features, int[] columns) {
    if (kept.length != FIELDS * columns.length) {
      kept = new double[FIELDS * columns.length];
    }
    for (int i = 0; i < columns.length; i++) {
      if (features[columns[i]] != Memory.MISSING) {
        see(FIELDS * i, features[columns[i]]);
      }
    }
  }

  @Override
  public void save(State state) {
    state.put(NAME, kept.clone());
  }

  @Override
  public void restore(State state) {
    kept = state.get(NAME).map(double[]::clone).orElse(new double[0]);
  }

  private void see(int at, double value) {
    if (kept[at + COUNT]++ == 0) {
      kept[at + LAST] = kept[at + SLOW_MEAN] = kept[at + QUICK_MEAN] = value;
    }
    double share = 1 / kept[at + COUNT]; // Early on, a plain mean is better than a fading one.
    double gap = value - kept[at + SLOW_MEAN];
    move(at + SLOW_MEAN, value, Math.max(share, SLOW_RATE));
    move(at + QUICK_MEAN, value, Math.max(share, QUICK_RATE));
    move(at + VARIANCE, gap * gap, Math.max(share, SLOW_RATE));
    double score = kept[at + VARIANCE] > 0 ? gap / Math.sqrt(kept[at + VARIANCE]) : 0;
    double rate = Math.max(Math.min(share, SLOW_RATE), CORRELATION_RATE);
    move(at + CORRELATION, score * kept[at + SCORE], rate);
    kept[at + SCORE] = score;
    kept[at + STEP_SIZE] = stepSize(at, value);
    kept[at + LAST] = value;
  }

  private void move(int field, double toward, double rate) {
    kept[field] += rate * (toward - kept[field]);
  }

  private double stepSize(int at, double value) {
    double usual = kept[at + STEP_SIZE];
    return usual + STEP_RATE * (Math.abs(value - kept[at + LAST]) - usual);
  }

  private boolean isOrdered() {
    for (int at = 0; at < kept.length; at += FIELDS) {
      if (Math.abs(kept[at + CORRELATION]) > LEAST_CORRELATION) {
        return true;
      }
    }
    return false;
  }
}
