package pyaclmoa.guest;

import java.util.Arrays;
import java.util.List;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.State;
import pyaclmoa.engine.Utility;
import pyaclmoa.engine.Vectors;

/**
 * A function in Python that scores rows. Its scores may have any scale and sign, so a row's worth
 * comes from its rank among the rows of its round and the latest ones before.
 */
public final class GuestUtility implements Utility {
  /** What Python implements. */
  public interface Calls {
    /** A score for each row from this one on, given their probabilities end to end. */
    double[] scores(long firstId, double[] probabilities);
  }

  /** It was tuned on the benchmark streams, with the margin as the function. */
  private static final int POWER = 8;

  private static final int SCORES_REMEMBERED = 500;
  private static final String SCORES = "guest.scores";

  private final transient Calls calls;
  private final Sharing sharing;
  private double[] latest = {};

  public GuestUtility(Calls calls, boolean takesTheBest) {
    this.calls = calls;
    sharing = takesTheBest ? Sharing.BEST : Sharing.SPREAD;
  }

  @Override
  public double[] worths(List<Row> rows) {
    if (rows.isEmpty()) {
      return new double[0];
    }
    double[][] probabilities = rows.stream().map(Row::probabilities).toArray(double[][]::new);
    double[] scores = calls.scores(rows.getFirst().id(), Vectors.join(probabilities));
    double[] all = Vectors.join(latest, scores);
    latest = Arrays.copyOfRange(all, Math.max(0, all.length - SCORES_REMEMBERED), all.length);
    return Arrays.stream(ranks(scores, all)).map(rank -> Math.pow(rank, POWER)).toArray();
  }

  /** The share of all that lies below each score. An equal score counts as half. */
  static double[] ranks(double[] scores, double[] all) {
    double[] sorted = scores.clone();
    Arrays.sort(sorted);
    double[] passed = new double[scores.length + 1];
    for (double other : all) {
      passed[countBelow(sorted, other)] += 0.5 / all.length;
      passed[countBelow(sorted, Math.nextUp(other))] += 0.5 / all.length;
    }
    for (int place = 1; place < passed.length; place++) {
      passed[place] += passed[place - 1];
    }
    return Arrays.stream(scores).map(score -> passed[countBelow(sorted, score)]).toArray();
  }

  private static int countBelow(double[] sorted, double value) {
    int low = 0;
    for (int high = sorted.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public Sharing sharing() {
    return sharing;
  }

  @Override
  public void save(State state) {
    state.put(SCORES, latest);
  }

  @Override
  public void restore(State state) {
    latest = state.get(SCORES).orElse(new double[0]);
  }
}
