package pyaclmoa.evaluation;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/** Running scores of a classifier, as fractions. Every row counts once, whatever its weight. */
public final class Scores implements Serializable {
  private final boolean[] window;
  private long[] actual = {};
  private long[] predicted = {};
  private long[] hits = {};
  private long rows;
  private long correct;
  private long correctInWindow;
  private long repeats;
  private long majorityHits;
  private long labels;
  private int majority = -1;
  private int previousClass = -1;

  public Scores(int windowSize) {
    window = new boolean[windowSize];
  }

  public void add(int trueClass, int prediction, int classes) {
    int needed = Math.max(classes, Math.max(trueClass, prediction) + 1);
    if (needed > actual.length) {
      actual = Arrays.copyOf(actual, needed);
      predicted = Arrays.copyOf(predicted, needed);
      hits = Arrays.copyOf(hits, needed);
    }
    int hit = trueClass == prediction ? 1 : 0;
    int slot = (int) (rows++ % window.length);
    correctInWindow += hit - (window[slot] ? 1 : 0);
    window[slot] = hit == 1;
    correct += hit;
    hits[trueClass] += hit;
    majorityHits += trueClass == majority ? 1 : 0;
    actual[trueClass]++;
    majority = majority < 0 || actual[trueClass] > actual[majority] ? trueClass : majority;
    predicted[prediction]++;
    repeats += trueClass == previousClass ? 1 : 0;
    previousClass = trueClass;
  }

  public void addLabels(int count) {
    labels += count;
  }

  public long rows() {
    return rows;
  }

  public long labels() {
    return labels;
  }

  public double labelRate() {
    return (double) labels / rows;
  }

  public double accuracy() {
    return (double) correct / rows;
  }

  public double windowAccuracy() {
    return (double) correctInWindow / Math.min(rows, window.length);
  }

  /** Cohen's kappa: the gain over guessing with the same class frequencies. */
  public double kappa() {
    double chance = 0;
    for (int c = 0; c < actual.length; c++) {
      chance += (double) actual[c] / rows * predicted[c] / rows;
    }
    return gainOver(chance);
  }

  /** Kappa-T: the gain over repeating the previous scored row's class. */
  public double kappaTemporal() {
    return gainOver((double) repeats / rows);
  }

  /** Kappa-M: the gain over predicting the class that has been commonest so far. */
  public double kappaMajority() {
    return gainOver((double) majorityHits / rows);
  }

  public long[] rowsByClass() {
    return actual.clone();
  }

  /** Each class's precision; NaN for a class that has not been predicted. */
  public double[] precision() {
    double[] precision = new double[actual.length];
    Arrays.setAll(precision, c -> (double) hits[c] / predicted[c]);
    return precision;
  }

  /** Each class's F1; NaN for a class that has neither occurred nor been predicted. */
  public double[] f1() {
    double[] f1 = new double[actual.length];
    Arrays.setAll(f1, c -> 2.0 * hits[c] / (actual[c] + predicted[c]));
    return f1;
  }

  public double macroF1() {
    return mean(Arrays.stream(f1()));
  }

  /** The geometric mean of the recalls of the classes that have occurred. */
  public double geometricMean() {
    return Math.exp(mean(Arrays.stream(recall()).map(Math::log)));
  }

  /** Each class's recall; NaN for a class that has not occurred. */
  public double[] recall() {
    double[] recall = new double[actual.length];
    Arrays.setAll(recall, c -> (double) hits[c] / actual[c]);
    return recall;
  }

  /** The mean recall of the classes that have occurred. */
  public double balancedAccuracy() {
    return mean(Arrays.stream(recall()));
  }

  private static double mean(DoubleStream scores) {
    return scores.filter(score -> !Double.isNaN(score)).average().orElse(Double.NaN);
  }

  private double gainOver(double baseline) {
    return baseline < 1 ? (accuracy() - baseline) / (1 - baseline) : 0;
  }
}
