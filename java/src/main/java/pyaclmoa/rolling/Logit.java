package pyaclmoa.rolling;

import java.io.Serializable;
import pyaclmoa.engine.Vectors;

/**
 * A conditional logit: a class's score is a weighted sum of the clues about it, with the same
 * weights for all classes. Each label takes one Newton step on the faded log-likelihood. Clues are
 * by kind, then by class.
 *
 * <p>The last kinds may be on trial. Their weights are shrunk together, as James and Stein do, so
 * that they count for nothing until they are larger than chance would make them.
 */
final class Logit implements Serializable {
  private static final double FADE = 0.998;

  /** Useless clues reach a chi-squared of about 1 each. */
  private static final double CHI_SQUARED_PER_CLUE = 1;

  private final double[] weights;
  private final double[] priors;
  private final double[][] precision;
  private final int firstOnTrial;
  private final double[] shrunk;

  /** Takes the first weights, and the precision of each. */
  Logit(double[] weights, double[] priors, int onTrial) {
    this.weights = weights;
    shrunk = weights.clone();
    firstOnTrial = weights.length - onTrial;
    this.priors = priors;
    precision = new double[weights.length][weights.length];
  }

  double weight(int kind) {
    return shrunk[kind];
  }

  double[] scores(double[][] clues) {
    return scores(clues, shrunk);
  }

  private static double[] scores(double[][] clues, double[] weights) {
    double[] scores = new double[clues[0].length];
    for (int kind = 0; kind < weights.length; kind++) {
      Vectors.addScaled(scores, weights[kind], clues[kind]);
    }
    return scores;
  }

  /** The offset is added to the last class's score. The pace is what the label counts for. */
  void learn(double[][] clues, double offset, int label, double pace) {
    double[] probabilities = scores(clues, weights);
    probabilities[probabilities.length - 1] += offset;
    Softmax.normalise(probabilities);
    int kinds = weights.length;
    double[] means = new double[kinds];
    double[][] equations = new double[kinds][];
    for (int i = 0; i < kinds; i++) {
      equations[i] = new double[kinds + 1];
      means[i] = Vectors.dot(probabilities, clues[i]);
      for (int j = 0; j <= i; j++) {
        double covariance = -means[i] * means[j];
        for (int c = 0; c < probabilities.length; c++) {
          covariance += probabilities[c] * clues[i][c] * clues[j][c];
        }
        precision[i][j] = FADE * precision[i][j] + pace * covariance;
        equations[i][j] = equations[j][i] = precision[i][j];
      }
      equations[i][i] += priors[i];
      equations[i][kinds] = pace * (clues[i][label] - means[i]);
    }
    Vectors.addScaled(weights, 1, solve(equations));
    shrink();
  }

  private void shrink() {
    double chiSquared = 0;
    for (int i = firstOnTrial; i < weights.length; i++) {
      for (int j = firstOnTrial; j <= i; j++) {
        chiSquared += (i == j ? 1 : 2) * weights[i] * precision[i][j] * weights[j];
      }
    }
    double byChance = CHI_SQUARED_PER_CLUE * (weights.length - firstOnTrial);
    double kept = chiSquared > byChance ? 1 - byChance / chiSquared : 0;
    for (int i = 0; i < weights.length; i++) {
      shrunk[i] = i < firstOnTrial ? weights[i] : kept * weights[i];
    }
  }

  /** Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix. */
  private static double[] solve(double[][] equations) {
    int size = equations.length;
    for (int pivot = 0; pivot < size; pivot++) {
      for (int row = 0; row < size; row++) {
        if (row != pivot) {
          double factor = equations[row][pivot] / equations[pivot][pivot];
          Vectors.addScaled(equations[row], -factor, equations[pivot]);
        }
      }
    }
    double[] solution = new double[size];
    for (int row = 0; row < size; row++) {
      solution[row] = equations[row][size] / equations[row][row];
    }
    return solution;
  }
}
