package pyaclmoa.rolling;

import java.util.SplittableRandom;
import pyaclmoa.engine.Vectors;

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

  Softmax(boolean[] nominal, Standardiser standardiser, double drift) {
    this.standardiser = standardiser;
    categories = new Categories(nominal, standardiser.size());
    covariance = new Covariance(standardiser.size(), drift);
  }

  /** Turns scores into probabilities, in place. Returns the log of their exponentials' sum. */
  static double normalise(double[] scores) {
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
    return top + Math.log(sum);
  }

  @Override
  public void vote(double[] features, double[] votes, double weight) {
    Vectors.addScaled(
        votes, weight, probabilities(standardiser.of(features), categories.of(features)));
  }

  @Override
  public void learn(double[] features, int label, SplittableRandom random) {
    rehearse(features, label);
  }

  @Override
  public void rehearse(double[] features, int label) {
    int classes = Math.max(weights.length, label + 1);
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
  }

  private double[] probabilities(double[] numbers, int[] present) {
    double[] scores = new double[weights.length];
    for (int c = 0; c < scores.length; c++) {
      double score = Vectors.dot(numbers, weights[c]);
      for (int category : present) {
        score += weights[c][category];
      }
      scores[c] = score;
    }
    normalise(scores);
    return scores;
  }
}
