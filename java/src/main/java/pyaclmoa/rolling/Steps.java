package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * A header's columns as features for a linear model. A category is one feature. A number is on one
 * side or the other of each of its column's first values, which needs no scale, ignores outliers,
 * and lets the model bend.
 */
final class Steps implements Serializable {
  /** Every index is above 0 and below this. */
  static final int END = 1 << 16;

  private static final int MOST_STEPS = 24;
  private static final int MOST_FEATURES = 256;

  private final boolean[] nominal;
  private final int stepsEach;
  private final double[][] thresholds;
  private final Map<Long, Integer> categories = new HashMap<>();

  /** Of very many columns, only the first are read. */
  Steps(boolean[] nominal) {
    this.nominal = Arrays.copyOf(nominal, Math.min(nominal.length, MOST_FEATURES));
    stepsEach = Math.min(MOST_STEPS, MOST_FEATURES / Math.max(1, this.nominal.length));
    thresholds = new double[this.nominal.length][0];
  }

  /** The features that {@link #write} writes. */
  int size() {
    int size = 0;
    for (int column = 0; column < nominal.length; column++) {
      size += nominal[column] ? 1 : thresholds[column].length;
    }
    return size;
  }

  void learn(double[] row) {
    for (int column = 0; column < nominal.length; column++) {
      double value = row[column];
      double[] known = thresholds[column];
      if (nominal[column] && firstCategory() + categories.size() < END) {
        categories.putIfAbsent(key(column, value), firstCategory() + categories.size());
      } else if (!nominal[column]
          && known.length < stepsEach
          && Arrays.stream(known).noneMatch(threshold -> threshold == value)) {
        thresholds[column] = Arrays.copyOf(known, known.length + 1);
        thresholds[column][known.length] = value;
      }
    }
  }

  /** Writes the row's features from a place on, as a vector of about this length. */
  void write(double[] row, float length, int[] indices, float[] values, int place) {
    float each = length / (float) Math.sqrt(2.0 * nominal.length);
    for (int column = 0; column < nominal.length; column++) {
      if (nominal[column]) {
        indices[place] = categories.getOrDefault(key(column, row[column]), 0);
        values[place] = indices[place] == 0 ? 0 : each;
        place++;
      }
      float height = each / (float) Math.sqrt(thresholds[column].length);
      for (int step = 0; step < thresholds[column].length; step++, place++) {
        indices[place] = 1 + column * stepsEach + step;
        values[place] = row[column] >= thresholds[column][step] ? height : -height;
      }
    }
  }

  private int firstCategory() {
    return 1 + nominal.length * stepsEach;
  }

  private static long key(int column, double code) {
    return (long) column << 32 | (int) code;
  }
}
