package pyaclmoa.goal;

import java.io.Serializable;

/**
 * The probability from which to predict a class, for the best F1 on recent answers. They are
 * tallied in steps of the log odds, each weighted by the rows that it stands for.
 */
final class Threshold implements Serializable {
  private static final int STEPS = 48;
  private static final double STEP = 0.25;
  private static final double FADE = 0.999;

  /** Until answers say otherwise, it acts as if a few rows at each step were as likely as said. */
  private static final double PRIOR_ROWS = 0.5;

  /** One lucky draw among the unlikely rows must not have them all flagged. */
  private static final double MOST_FOUND_BY_A_DRAW = 5;

  /**
   * A probability of 0.18. Below it lie most of the rows and hardly any answers. It was tuned on
   * the tasks of scripts/benchmark_goals.py, and on generated ones with a weak signal.
   */
  private static final int LOWEST_STEP = 18;

  private final double[] rows = new double[STEPS];
  private final double[] found = new double[STEPS];
  private double value = 0.4;

  double value() {
    return value;
  }

  void learn(double probability, boolean isTheClass, double weight) {
    for (int step = 0; step < STEPS; step++) {
      rows[step] *= FADE;
      found[step] *= FADE;
    }
    double place = Math.log(probability / (1 - probability)) / STEP + STEPS / 2.0;
    int step = (int) Math.clamp(place, 0, STEPS - 1);
    rows[step] += weight;
    found[step] += isTheClass ? Math.min(weight, MOST_FOUND_BY_A_DRAW) : 0;
    value = best();
  }

  /** F1 is twice the hits, over the sum of the rows flagged and the rows of the class. */
  private double best() {
    double ofTheClass = 0;
    for (int step = 0; step < STEPS; step++) {
      ofTheClass += found[step] + PRIOR_ROWS * startOf(step);
    }
    double flagged = 0, hits = 0, bestF1 = 0;
    int best = STEPS - 1;
    for (int step = STEPS - 1; step >= LOWEST_STEP; step--) {
      flagged += rows[step] + PRIOR_ROWS;
      hits += found[step] + PRIOR_ROWS * startOf(step);
      if (2 * hits / (flagged + ofTheClass) > bestF1) {
        bestF1 = 2 * hits / (flagged + ofTheClass);
        best = step;
      }
    }
    return startOf(best);
  }

  private static double startOf(int step) {
    return 1 / (1 + Math.exp((STEPS / 2.0 - step) * STEP));
  }
}
