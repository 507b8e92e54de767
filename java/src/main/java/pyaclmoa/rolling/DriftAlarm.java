package pyaclmoa.rolling;

import java.io.Serializable;

/**
 * Notices a run of confident mistakes, by a CUSUM test of the model's probabilities against blind
 * guessing. Unlike the error rate, this is not moved by how hard the rows are that a strategy
 * picks. The alarm only reports. Its constants were tuned on generated streams, steady and not.
 */
final class DriftAlarm implements Serializable {
  /** The share of labels that are as good as blind guesses after a drift. */
  private static final double DRIFT_NOISE = 0.7;

  private static final double LEAST_NOISE = 0.03;
  private static final double MOST_NOISE = 0.5;
  private static final double NOISE_RATE = 1.0 / 200;

  /** The log of the likelihood ratio at which it rings. */
  private static final double THRESHOLD = 9;

  // It starts as if ringing, because a young model's mistakes are no drift.
  private double evidence = THRESHOLD;
  private boolean ringing = true;
  private long drifts;

  /** That share at usual times, followed by online EM. */
  private double noise = 0.2;

  long drifts() {
    return drifts;
  }

  /**
   * Takes a label, or -1 if it was not foreseen. The alarm must fall quiet before it rings again.
   */
  void hear(double[] probabilities, int label) {
    double given = label < 0 ? 0 : probabilities[label];
    double blind = 1.0 / probabilities.length;
    double usual = given + noise * (blind - given);
    evidence += Math.log((given + DRIFT_NOISE * (blind - given)) / usual);
    noise += NOISE_RATE * (noise * blind / usual - noise);
    noise = Math.clamp(noise, LEAST_NOISE, MOST_NOISE);
    evidence = Math.clamp(evidence, 0, THRESHOLD);
    drifts += evidence == THRESHOLD && !ringing ? 1 : 0;
    ringing = evidence == THRESHOLD || ringing && evidence > 0;
  }
}
