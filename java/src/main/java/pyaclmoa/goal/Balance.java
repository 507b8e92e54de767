package pyaclmoa.goal;

import java.util.Arrays;
import java.util.function.Supplier;
import pyaclmoa.engine.Answer;
import pyaclmoa.engine.Goal;
import pyaclmoa.engine.Vectors;

/**
 * Aims at balanced accuracy, the mean of the classes' recalls. The best class for that is the one
 * whose probability is largest relative to its share of the stream, and the doubt that counts is
 * between such classes. The constants were tuned on the benchmark streams that have rare classes.
 */
public final class Balance implements Goal {
  /** Added to each share, as the least probabilities are mostly noise. */
  private static final double LEAST_SHARE = 0.005;

  private static final double FADE = 0.9995;

  private final Doubt doubt = new Doubt();
  private double[] rows = {};
  private double[] weights = {};

  @Override
  public double worth(double[] probabilities) {
    return doubt.worth(votes(probabilities));
  }

  @Override
  public double[] votes(double[] probabilities) {
    double[] votes = probabilities.clone();
    for (int c = 0; c < Math.min(votes.length, weights.length); c++) {
      votes[c] *= weights[c];
    }
    Vectors.normalise(votes);
    return votes;
  }

  @Override
  public void learn(Answer answer, Supplier<double[]> probabilities) {
    rows = Arrays.copyOf(rows, Math.max(rows.length, answer.label() + 1));
    Arrays.setAll(rows, c -> FADE * rows[c]);
    rows[answer.label()] += answer.rowsStoodFor();
    double total = Vectors.sum(rows);
    weights = new double[rows.length];
    Arrays.setAll(weights, c -> rows[c] > 0 ? 1 / (rows[c] / total + LEAST_SHARE) : 1);
  }
}
