package pyaclmoa.goal;

import pyaclmoa.engine.Goal;

/**
 * Aims at accuracy. A label is worth most when the two likeliest classes are close. The linear term
 * still ranks the rows where nearly all are sure. The constants were tuned on the benchmark
 * streams.
 */
public final class Doubt implements Goal {
  private static final int POWER = 8;
  private static final double SLOPE = 0.01;
  private static final double LEAST_WORTH = 1e-6;

  @Override
  public double worth(double[] probabilities) {
    double first = 0;
    double second = 0;
    for (double probability : probabilities) {
      second = Math.max(second, Math.min(first, probability));
      first = Math.max(first, probability);
    }
    double doubt = 1 - (first - second);
    return Math.pow(doubt, POWER) + SLOPE * doubt + LEAST_WORTH;
  }
}
