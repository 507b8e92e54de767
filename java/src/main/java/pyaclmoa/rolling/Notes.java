package pyaclmoa.rolling;

import java.util.Arrays;
import pyaclmoa.engine.Vectors;

/**
 * What is kept of a row until its label comes, so that each part is judged on what it said at the
 * time, however late the label is. Any of them may be empty. A row's surroundings are these arrays,
 * each after its length.
 *
 * @param neighbours the row's {@link Neighbours}
 * @param verdict the upper layer's {@link Verdict}
 * @param plainVerdict that on the row by itself; this and the ballots are noted only on request
 * @param plainBallots the plain view's members' votes on that verdict's candidates
 * @param secondBallots likewise for the second view
 */
record Notes(
    double[] neighbours,
    double[] verdict,
    double[] plainVerdict,
    double[] plainBallots,
    double[] secondBallots) {
  static final double[] NONE = {};

  static Notes of(double[] surroundings) {
    double[][] parts = {NONE, NONE, NONE, NONE, NONE};
    for (int part = 0, start = 0; start < surroundings.length; part++) {
      int end = start + 1 + (int) surroundings[start];
      parts[part] = Arrays.copyOfRange(surroundings, start + 1, end);
      start = end;
    }
    return new Notes(parts[0], parts[1], parts[2], parts[3], parts[4]);
  }

  double[] surroundings() {
    return surroundings(neighbours, verdict, plainVerdict, plainBallots, secondBallots);
  }

  /** The surroundings that hold only the first of the parts. */
  static double[] surroundings(double[]... parts) {
    double[][] pieces = new double[2 * parts.length][];
    for (int part = 0; part < parts.length; part++) {
      pieces[2 * part] = new double[] {parts[part].length};
      pieces[2 * part + 1] = parts[part];
    }
    return Vectors.join(pieces);
  }
}
