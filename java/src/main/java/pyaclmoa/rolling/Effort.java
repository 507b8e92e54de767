package pyaclmoa.rolling;

import java.io.Serializable;
import pyaclmoa.engine.Answer;

/**
 * How much regrowth labels pay for. Each pays one unit. While labels are few, those that come in
 * rounds or far apart pay extra. The extra has a bounded sum, because a live project replays every
 * round when it is opened. The constants were tuned on the benchmark streams, for accuracy and
 * time.
 */
final class Effort implements Serializable {
  /** The extra has fallen to a quarter at this many labels. */
  private static final double FEW_LABELS = 4000;

  private static final double EXTRA_IN_A_ROUND = 40;

  /** The warm-up is learnt label by label, so it gets the extra of half a round at intervals. */
  private static final int WARMUP_INTERVAL = 100;

  /** A lone label pays for the rows since the last one, within these bounds. */
  private static final double EXTRA_PER_ROW = 0.1;

  private static final int SHORTEST_GAP = 20;
  private static final int LONGEST_GAP = 200;

  private static final double PER_BURIED_LABEL = 12;
  private static final double PER_LABEL_OF_A_WHOLE_HISTORY = 2;

  private final boolean paysExtra;
  private long lastId;

  Effort(boolean paysExtra) {
    this.paysExtra = paysExtra;
  }

  /** Trees learn buried labels only by being regrown. */
  static double forBuried(int size) {
    return PER_BURIED_LABEL * size;
  }

  /** The larger a history's share of all the labels, the more of the trees it has outdated. */
  static double afterHistory(int size, long labels) {
    return PER_LABEL_OF_A_WHOLE_HISTORY * size * size / labels;
  }

  /** Takes the round's first answer, its size, and the labels so far, its own included. */
  double forRound(Answer first, int size, long labels) {
    double extra = EXTRA_IN_A_ROUND * (size - 1);
    if (first.warmup()) {
      extra = labels % WARMUP_INTERVAL == 0 ? EXTRA_IN_A_ROUND * WARMUP_INTERVAL / 2 : 0;
    } else if (size == 1) {
      extra =
          EXTRA_PER_ROW * Math.max(0, Math.min(LONGEST_GAP, first.id() - lastId) - SHORTEST_GAP);
    }
    lastId = Math.max(lastId, first.id());
    double youth = paysExtra ? FEW_LABELS / (FEW_LABELS + labels) : 0;
    return size + extra * youth * youth;
  }
}
