package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.Arrays;

/**
 * How much the labels given freely have swollen each class. They may be all of one class, as
 * chargebacks are, and then the members vote for it too readily. As a clue, this lets a {@link
 * Calibration} take that back.
 */
final class Surplus implements Serializable {
  private static final double FADE = 0.999;

  private double[] asked = {};
  private double[] free = {};
  private boolean anyFree;

  void count(int label, boolean isFree) {
    if (label >= asked.length) {
      asked = Arrays.copyOf(asked, label + 1);
      free = Arrays.copyOf(free, label + 1);
    }
    for (int c = 0; c < asked.length; c++) {
      asked[c] *= FADE;
      free[c] *= FADE;
    }
    (isFree ? free : asked)[label]++;
    anyFree |= isFree;
  }

  /** The log of the factor, for each class. */
  double[] clue() {
    double[] clue = new double[asked.length];
    for (int c = 0; anyFree && c < clue.length; c++) {
      clue[c] = Math.log1p(free[c] / (asked[c] + 1));
    }
    return clue;
  }
}
