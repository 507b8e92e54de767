package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A multi-class support vector machine (Crammer and Singer's), solved a row at a time by dual
 * coordinate ascent. Each new label is fitted, and pays for some old ones to be fitted again. The
 * model is a weighted sum of its examples, so one can be forgotten exactly.
 *
 * <p>The constants were tuned on two sets of texts and checked on generated ones.
 */
abstract class MarginMachine<E extends MarginMachine.Example> implements Member {
  /** The most weight that one example can have. It limits the harm of a wrong label. */
  private static final double COST = 1.5;

  /** A class's last examples must still count for something, however old. */
  private static final double LEAST_FADED = 0.02;

  private static final int FEWEST_OF_A_CLASS = 32;
  private static final double TOLERANCE = 0.05;
  private static final int MOST_MOVES = 8;
  private static final double FIRST_SHARPNESS = 6;
  private static final double SHARPNESS_RATE = 0.01;

  static class Example implements Serializable {
    int label;
    long number;

    /** Its weight in each class's score. They sum to 0, and only its own class's is positive. */
    float[] weights = {};
  }

  /** A row's scores, for the row scaled to length 1 from this length. */
  record Scores(float[] byClass, double length) {}

  /** Oldest first. */
  final List<E> examples = new ArrayList<>();

  private final double span;
  private final int refitsPerLabel;
  private long labels;
  private int[] counts = {};
  private int unrefitted;
  private double diligence = 1;
  private double sharpness = FIRST_SHARPNESS;

  /** The weight that an example may have fades by 1/e with every {@code span} labels. */
  MarginMachine(double span, int refitsPerLabel) {
    this.refitsPerLabel = refitsPerLabel;
    this.span = span;
  }

  abstract Scores score(double[] features);

  abstract Scores score(E example);

  /** Makes an example of a row, with no weight yet. */
  abstract E admit(double[] features);

  /** Hears that an example's weight in a class changes by this much. */
  abstract void shift(E example, int label, float change);

  /** Hears that an example, which has no weight left, is gone. */
  abstract void release(E example);

  abstract boolean isFull();

  /** Whether a new row, whose own class already leads by this much, is not worth keeping. */
  boolean isNeedless(double lead) {
    return false;
  }

  final long labels() {
    return labels;
  }

  final int classes() {
    return counts.length;
  }

  @Override
  public final void vote(double[] features, double[] votes, double weight) {
    double[] probabilities = probabilities(score(features).byClass());
    for (int c = 0; c < probabilities.length; c++) {
      votes[c] += weight * probabilities[c];
    }
  }

  @Override
  public final void learn(double[] features, int label, SplittableRandom random) {
    counts = Arrays.copyOf(counts, Math.max(counts.length, label + 1));
    while (isFull() || examples.size() > Memory.SPANS_KEPT * span) {
      forgetOne();
    }
    E example = admit(features);
    example.label = label;
    example.number = labels++;
    examples.add(example);
    Scores scores = score(example);
    if (counts[label]++ > 0) {
      tuneSharpness(scores.byClass(), label);
    }
    if (counts[label] > FEWEST_OF_A_CLASS && isNeedless(leadOf(label, scores.byClass()))) {
      forget(examples.size() - 1);
    } else {
      fit(example, scores);
    }
    unrefitted++;
  }

  private static double leadOf(int label, float[] scores) {
    double rival = scores.length > 1 ? Double.NEGATIVE_INFINITY : 0;
    for (int c = 0; c < scores.length; c++) {
      rival = c == label ? rival : Math.max(rival, scores[c]);
    }
    return scores[label] - rival;
  }

  /** A machine that has little say refits just enough to show when it deserves more. */
  @Override
  public final void hearShare(double share) {
    diligence = Math.min(1, 0.1 + 3 * share);
  }

  @Override
  public final void revise(double effort, SplittableRandom random) {
    for (long turn = Math.round(refitsPerLabel * diligence * unrefitted); turn > 0; turn--) {
      E example = examples.get(random.nextInt(examples.size()));
      fit(example, score(example));
    }
    unrefitted = 0;
  }

  /** Moves weight between the two classes whose scores most break the margin, until none do. */
  private void fit(E example, Scores scores) {
    if (example.weights.length < classes()) {
      example.weights = Arrays.copyOf(example.weights, classes());
    }
    double[] moved = new double[classes()];
    double cost = COST * Math.max(LEAST_FADED, Math.exp((example.number - labels) / span));
    double excess = 1 - cost / (example.weights[example.label] * scores.length());
    for (int c = 0; excess > 0 && excess < 1 && c < moved.length; c++) {
      moved[c] = -excess * example.weights[c] * scores.length();
    }
    for (int move = 0; move < MOST_MOVES; move++) {
      int up = 0, down = 0;
      double most = Double.NEGATIVE_INFINITY, least = Double.POSITIVE_INFINITY, mostRoom = 0;
      for (int c = 0; c < moved.length; c++) {
        double own = c == example.label ? 1 : 0;
        double shortfall = own - scores.byClass()[c] - moved[c];
        double room = own * cost - example.weights[c] * scores.length() - moved[c];
        if (shortfall > most && room > 1e-6) {
          most = shortfall;
          mostRoom = room;
          up = c;
        }
        if (shortfall < least) {
          least = shortfall;
          down = c;
        }
      }
      if (most - least < TOLERANCE) {
        break;
      }
      double step = Math.min((most - least) / 2, mostRoom);
      moved[up] += step;
      moved[down] -= step;
    }
    for (int c = 0; c < moved.length; c++) {
      change(example, c, (float) (moved[c] / scores.length()));
    }
  }

  /** Forgets the oldest example, passing over classes that hold less than half of an even share. */
  private void forgetOne() {
    int place = 0;
    while (2L * counts[examples.get(place).label] * classes() < examples.size()) {
      place++;
    }
    forget(place);
  }

  private void forget(int place) {
    E example = examples.remove(place);
    for (int c = 0; c < example.weights.length; c++) {
      change(example, c, -example.weights[c]);
    }
    counts[example.label]--;
    release(example);
  }

  private void change(E example, int label, float change) {
    if (change != 0) {
      example.weights[label] += change;
      shift(example, label, change);
    }
  }

  /** One step of gradient descent on the log loss of a label that has not been learnt yet. */
  private void tuneSharpness(float[] scores, int label) {
    double[] probabilities = probabilities(scores);
    double slope = scores[label];
    for (int c = 0; c < scores.length; c++) {
      slope -= probabilities[c] * scores[c];
    }
    sharpness *= Math.exp(SHARPNESS_RATE * Math.clamp(sharpness * slope, -5, 5));
    sharpness = Math.clamp(sharpness, 0.1, 50);
  }

  private double[] probabilities(float[] scores) {
    double[] probabilities = new double[scores.length];
    Arrays.setAll(probabilities, c -> sharpness * scores[c]);
    Softmax.normalise(probabilities);
    return probabilities;
  }

  static void addScaled(float[] sum, float factor, float[] values, int length) {
    for (int i = 0; i < length; i++) {
      sum[i] += factor * values[i];
    }
  }
}
