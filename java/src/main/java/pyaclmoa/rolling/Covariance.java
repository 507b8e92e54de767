package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.Arrays;
import pyaclmoa.engine.Vectors;

/**
 * The Kalman filter's covariance of a linear model's weights, shared by all classes. It is full
 * within blocks of numbers and diagonal over categories, so its cost is linear in the columns.
 */
final class Covariance implements Serializable {
  private static final int BLOCK = 160;
  private static final double NUMBER_PRIOR = 2;
  private static final double CATEGORY_PRIOR = 0.1;

  private final double drift;

  /** Each number's covariances with the numbers of its block. */
  private final double[][] covariances;

  private double[] variances = {};
  private long[] lastSeen = {};
  private long labels;

  /** The drift is the variance that a weight regains with each label. */
  Covariance(int numbers, double drift) {
    this.drift = drift;
    covariances = new double[numbers][];
    for (int i = 0; i < numbers; i++) {
      covariances[i] = new double[Math.min(BLOCK, numbers - i / BLOCK * BLOCK)];
      covariances[i][i % BLOCK] = NUMBER_PRIOR;
    }
  }

  /** Takes in a labelled row, and returns the Kalman gains of its numbers, then its categories. */
  double[] observe(double[] values, int[] categories, double curvature) {
    labels++;
    int numbers = covariances.length;
    double[] gains = new double[numbers + categories.length];
    double[][] blocks = new double[(numbers + BLOCK - 1) / BLOCK][];
    Arrays.setAll(blocks, block -> new double[covariances[block * BLOCK].length]);
    for (int i = 0; i < numbers; i++) {
      double[] covariance = covariances[i];
      covariance[i % BLOCK] = Math.min(NUMBER_PRIOR, covariance[i % BLOCK] + drift);
      Vectors.addScaled(blocks[i / BLOCK], values[i], covariance);
    }
    double scoreVariance = 0;
    for (int i = 0; i < gains.length; i++) {
      gains[i] = i < numbers ? blocks[i / BLOCK][i % BLOCK] : aged(categories[i - numbers]);
      scoreVariance += i < numbers ? gains[i] * values[i] : gains[i];
    }
    double damping = 1 / (1 + curvature * scoreVariance);
    for (int i = 0; i < gains.length; i++) {
      gains[i] *= damping;
      if (i < numbers) {
        Vectors.addScaled(covariances[i], -curvature * gains[i], blocks[i / BLOCK]);
      } else {
        variances[categories[i - numbers]] *= 1 - curvature * gains[i];
      }
    }
    return gains;
  }

  /** A category's variance, with the drift since it was last taught. */
  private double aged(int category) {
    if (category >= variances.length) {
      int known = variances.length;
      variances = Arrays.copyOf(variances, 2 * category);
      lastSeen = Arrays.copyOf(lastSeen, 2 * category);
      Arrays.fill(variances, known, variances.length, CATEGORY_PRIOR);
    }
    variances[category] =
        Math.min(CATEGORY_PRIOR, variances[category] + drift * (labels - lastSeen[category]));
    lastSeen[category] = labels;
    return variances[category];
  }
}
