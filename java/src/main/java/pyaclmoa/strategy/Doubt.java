package pyaclmoa.strategy;

import pyaclmoa.engine.Utility;

/**
 * A label is worth most when the two likeliest classes are close. The power and the floor were
 * tuned on the benchmark streams; the floor keeps every row within reach.
 */
public final class Doubt implements Utility {
  private static final int POWER = 8;
  private static final double LEAST_WORTH = 0.01;

  @Override
  public double worth(double[] probabilities) {
    double first = 0;
    double second = 0;
    for (double probability : probabilities) {
      second = Math.max(second, Math.min(first, probability));
      first = Math.max(first, probability);
    }
    return Math.pow(1 - (first - second), POWER) + LEAST_WORTH;
  }
}
