package pyaclmoa.engine;

import moa.core.Utils;

/** The class that is predicted for a row, in the evaluator and in a live project alike. */
public final class Decision {
  private Decision() {}

  /** The likeliest class; of several, the first. */
  public static int of(double[] probabilities) {
    return Utils.maxIndex(probabilities);
  }
}
