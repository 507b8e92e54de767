package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.Arrays;
import pyaclmoa.engine.Answer;
import pyaclmoa.engine.Vectors;

/**
 * Turns clues into probabilities that mean what they say. A {@link Logit} ranks the classes. Its
 * scores are then sharpened or flattened until the mean confidence matches the accuracy. The
 * constants were tuned on the benchmark streams and checked on generated ones.
 */
final class Calibration implements Serializable {
  /** Shared among the classes and added to their votes, so that none is ruled out. */
  static final double FLOOR = 0.05;

  // The kinds of clue that always come first: the logs of the plain view's votes, and the surplus.
  static final int VOTES = 0;
  static final int SURPLUS = 1;
  static final int PLAIN_KINDS = 2;

  private static final double[] FIRST_WEIGHTS = {1.1, 0};
  private static final double PRIOR_PRECISION = 30;
  private static final double SURPLUS_PRECISION = 10;
  private static final double FIRST_LOG_SHARPNESS = 0.3;
  private static final double MOST_LOG_SHARPNESS = 2;
  private static final double FIRST_RATE = 0.05;
  private static final double LEAST_RATE = 0.01;
  private static final double LABELS_TO_SETTLE = 20;
  private static final double LABELS_REMEMBERED = 500;

  /**
   * About how much the confidence rises with the log of the sharpness. A late label is judged as if
   * its verdict had today's sharpness, or a round's labels would all make the same correction.
   */
  private static final double CONFIDENCE_SLOPE = 0.25;

  /** Each class's probability, and the verdict to learn from should the label come. */
  record Opinion(double[] probabilities, Verdict verdict) {}

  private final Logit logit;
  private double logSharpness = FIRST_LOG_SHARPNESS;
  private double labels;
  private double meanImportance;

  /**
   * Takes the first weights of any clues that follow {@link #SURPLUS}, and how many more are on
   * trial.
   */
  Calibration(double[] furtherWeights, int onTrial) {
    double[] weights = Vectors.join(FIRST_WEIGHTS, furtherWeights, new double[onTrial]);
    double[] priors = new double[weights.length];
    Arrays.fill(priors, PRIOR_PRECISION);
    priors[SURPLUS] = SURPLUS_PRECISION;
    logit = new Logit(weights, priors, onTrial);
  }

  double weight(int kind) {
    return logit.weight(kind);
  }

  /** Votes as a clue. */
  static double[] logs(double[] votes) {
    double floor = FLOOR / votes.length;
    double logFloor = Math.log(floor);
    double[] logs = new double[votes.length];
    for (int c = 0; c < logs.length; c++) {
      logs[c] = votes[c] > 0 ? Math.log(votes[c] + floor) : logFloor;
    }
    return logs;
  }

  double[] probabilities(double[][] clues) {
    return sharpened(logit.scores(clues));
  }

  /** Those of the verdict's candidates. */
  double[] probabilities(Verdict verdict) {
    double[] scores = logit.scores(verdict.clues());
    scores[scores.length - 1] += verdict.offset();
    return sharpened(scores);
  }

  Opinion opinion(double[][] clues, Classes classes) {
    double[] scores = logit.scores(clues);
    double[] probabilities = sharpened(scores);
    int candidates = Math.min(scores.length, Verdict.MOST_CANDIDATES);
    int named = candidates < scores.length ? candidates - 1 : candidates;
    double[] codes = new double[candidates];
    double[][] kept = new double[clues.length][];
    for (int kind = 0; kind < kept.length; kind++) {
      kept[kind] = new double[candidates];
    }
    double base = probabilities[Vectors.largest(scores)] - CONFIDENCE_SLOPE * logSharpness;
    for (int candidate = 0; candidate < named; candidate++) {
      int best = Vectors.largest(scores);
      scores[best] = Double.NEGATIVE_INFINITY;
      codes[candidate] = classes.codeOf(best);
      for (int kind = 0; kind < kept.length; kind++) {
        kept[kind][candidate] = clues[kind][best];
      }
    }
    double offset = 0;
    if (named < candidates) { // The others get their mean clues, and the sum of their odds.
      codes[named] = Verdict.OTHERS;
      offset = Softmax.normalise(scores);
      for (int kind = 0; kind < kept.length; kind++) {
        kept[kind][named] = Vectors.dot(scores, clues[kind]);
        offset -= logit.weight(kind) * kept[kind][named];
      }
    }
    return new Opinion(probabilities, new Verdict(base, codes, kept, offset));
  }

  /**
   * Learns from a verdict's label. Strategies favour doubtful rows, so for the confidence a label
   * counts as the inverse of its chance.
   *
   * @param pace what the label counts for in the logit
   */
  void learn(Verdict verdict, Answer answer, double pace) {
    int candidate = verdict.candidateFor(answer.label());
    if (candidate >= 0) {
      logit.learn(verdict.clues(), verdict.offset(), candidate, pace);
    }
    double importance = answer.chance() > 0 ? 1 / answer.chance() : 1;
    labels = Math.min(LABELS_REMEMBERED, labels + 1);
    meanImportance += (importance - meanImportance) / labels;
    double rate = Math.max(LEAST_RATE, FIRST_RATE / Math.sqrt(1 + labels / LABELS_TO_SETTLE));
    double confidence = verdict.baseConfidence() + CONFIDENCE_SLOPE * logSharpness;
    logSharpness += rate * importance / meanImportance * ((candidate == 0 ? 1 : 0) - confidence);
    logSharpness = Math.clamp(logSharpness, -MOST_LOG_SHARPNESS, MOST_LOG_SHARPNESS);
  }

  private double[] sharpened(double[] scores) {
    double[] probabilities = new double[scores.length];
    Vectors.addScaled(probabilities, Math.exp(logSharpness), scores);
    Softmax.normalise(probabilities);
    return probabilities;
  }
}
