package pyaclmoa.rolling;

import java.util.Arrays;
import java.util.List;
import pyaclmoa.engine.Vectors;

/**
 * A prediction, cut down to what a {@link Calibration} needs to learn from its label. It names the
 * likeliest classes, likeliest first, and pools the others into one last candidate.
 *
 * @param baseConfidence the probability that was given to the first candidate, less the part that
 *     sharpening added
 * @param codes those of the candidates, or {@link #OTHERS}
 * @param clues by kind, then by candidate
 * @param offset what the last candidate's score needs beyond its clues
 */
record Verdict(double baseConfidence, double[] codes, double[][] clues, double offset) {
  static final int MOST_CANDIDATES = 5;
  static final double OTHERS = -1;

  /** The verdict that {@link #numbers} gave. */
  static Verdict of(double[] numbers, int kinds) {
    double[][] table = Vectors.split(numbers, 2, 1 + kinds, (numbers.length - 2) / (1 + kinds));
    return new Verdict(
        numbers[0], table[0], Arrays.copyOfRange(table, 1, table.length), numbers[1]);
  }

  double[] numbers() {
    return Vectors.join(new double[] {baseConfidence, offset}, codes, Vectors.join(clues));
  }

  /** Ballots on all the classes as ballots on the candidates, end to end. */
  double[] onCandidates(List<double[]> ballots, Classes classes) {
    double[] cut = new double[ballots.size() * codes.length];
    for (int number = 0; number < classes.size(); number++) {
      int candidate = candidateFor(classes.codeOf(number));
      for (int voter = 0; voter < ballots.size(); voter++) {
        cut[voter * codes.length + candidate] += ballots.get(voter)[number];
      }
    }
    return cut;
  }

  /** The candidate that stands for a class, or -1 if none does. */
  int candidateFor(int code) {
    for (int candidate = 0; candidate < codes.length; candidate++) {
      if (codes[candidate] == code || codes[candidate] == OTHERS) {
        return candidate;
      }
    }
    return -1;
  }
}
