package pyaclmoa.rolling;

import java.util.SplittableRandom;

/**
 * Softmax regression whose weights drift, tracked by an extended Kalman filter. Knowing each
 * weight's uncertainty, it takes far fewer labels than gradient descent.
 */
final class Softmax implements Member {
  private static final double LEAST_CURVATURE = 0.02;

  private final Standardiser standardiser;
  private final Categories categories;
  private final Covariance covariance;
  private double[][] weights = {};

  Softmax(boolean[] nominal, double drift) {
    standardiser = new Standardiser(nominal);
    categories = new Categories(nominal, standardiser.size());
    covariance = new Covariance(standardiser.size(), drift);
  }

  /** Turns scores into probabilities, in place. */
  static void normalise(double[] scores) {
    double top = scores[0];
    for (double score : scores) {
      top = score > top ? score : top;
    }
    double sum = 0;
    for (int i = 0; i < scores.length; i++) {
      scores[i] = Math.exp(scores[i] - top);
      sum += scores[i];
    }
    for (int i = 0; i < scores.length; i++) {
      scores[i] /= sum;
    }
  }

  @Override
  public void vote(double[] features, double[] votes, double weight) {
    double[] probabilities = probabilities(standardiser.of(features), categories.of(features));
    for (int c = 0; c < probabilities.length; c++) {
      votes[c] += weight * probabilities[c];
    }
  }

  @Override
  public double[] learn(double[] features, int label, int classes, SplittableRandom random) {
    standardiser.learn(features);
    categories.learn(features);
    weights = categories.fit(weights, classes);
    double[] numbers = standardiser.of(features);
    int[] present = categories.of(features);
    double[] probabilities = probabilities(numbers, present);
    double curvature = 0;
    for (double probability : probabilities) {
      curvature += probability * (1 - probability);
    }
    double[] gains = covariance.observe(numbers, present, Math.max(curvature, LEAST_CURVATURE));
    for (int c = 0; c < classes; c++) {
      double error = (c == label ? 1 : 0) - probabilities[c];
      for (int i = 0; i < numbers.length; i++) {
        weights[c][i] += error * gains[i];
      }
      for (int i = 0; i < present.length; i++) {
        weights[c][present[i]] += error * gains[numbers.length + i];
      }
    }
    return probabilities;
  }

  private double[] probabilities(double[] numbers, int[] present) {
    double[] scores = new double[weights.length];
    for (int c = 0; c < scores.length; c++) {
      double score = 0;
      for (int i = 0; i < numbers.length; i++) {
        score += weights[c][i] * numbers[i];
      }
      for (int category : present) {
        score += weights[c][category];
      }
      scores[c] = score;
    }
    normalise(scores);
    return scores;
  }
}
