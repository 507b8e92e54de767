package pyaclmoa.rolling;

import java.util.SplittableRandom;

/**
 * Naive Bayes over the categories, with counts that fade. Where many weak, independent clues decide
 * the class, it needs fewer labels than the other members.
 */
final class Bayes implements Member {
  private static final double FADE = 0.995;
  private static final double LARGEST_UNIT = 1e50;

  /** Each category starts with this many rows a class, shared out as all rows are. */
  private static final double PRIOR_ROWS = 2;

  /** The index that every row counts toward. */
  private static final int ANY = 0;

  private final Categories categories;
  private double[][] counts = {};

  /** The weight of the latest label. Raising it fades all earlier ones at no cost. */
  private double unit = 1;

  Bayes(boolean[] nominal) {
    categories = new Categories(nominal, ANY + 1);
  }

  @Override
  public void vote(double[] features, double[] votes, double weight) {
    double[] odds = new double[counts.length];
    double sum = 0;
    for (int c = 0; c < odds.length; c++) {
      odds[c] = counts[c][ANY];
      sum += odds[c];
    }
    double prior = PRIOR_ROWS * odds.length * unit / sum;
    for (int category : categories.of(features)) {
      double scale = 1 / sum; // Keeps a long product in range.
      sum = 0;
      for (int c = 0; c < odds.length; c++) {
        odds[c] *= odds[c] > 0 ? scale * (counts[c][category] / counts[c][ANY] + prior) : 0;
        sum += odds[c];
      }
    }
    for (int c = 0; c < odds.length; c++) {
      votes[c] += weight * odds[c] / sum;
    }
  }

  @Override
  public void learn(double[] features, int label, SplittableRandom random) {
    rehearse(features, label);
  }

  @Override
  public void rehearse(double[] features, int label) {
    categories.learn(features);
    counts = categories.fit(counts, Math.max(counts.length, label + 1));
    unit /= FADE;
    counts[label][ANY] += unit;
    for (int category : categories.of(features)) {
      counts[label][category] += unit;
    }
    if (unit > LARGEST_UNIT) {
      for (double[] count : counts) {
        for (int i = 0; i < count.length; i++) {
          count[i] /= unit;
        }
      }
      unit = 1;
    }
  }
}
