package pyaclmoa.strategy;

import java.util.ArrayList;
import java.util.List;
import pyaclmoa.engine.Request;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.Selector;
import pyaclmoa.engine.State;
import pyaclmoa.engine.Utility;

/**
 * Decides on the rows of each round, be it one row or thousands. What it spends on them grows with
 * their worth, relative to recent rows, and with the labels saved up; a {@link Pool} says which
 * rows get it. It draws by chance and not by a threshold, because a threshold can lock onto a
 * stream's cycle, and never sees a drift among confident rows.
 */
public final class PacedChoice implements Selector {
  private static final double USUAL_SAVINGS = 4;
  private static final double MOST_SAVINGS = 9;
  private static final double LABELS_REMEMBERED = 20;

  /**
   * The share of the labels that is spent evenly, whatever the rows are worth. It was tuned on the
   * benchmark streams, and keeps every row within reach.
   */
  static final double EVEN_SHARE = 0.08;

  private static final String ROWS = "paced.rows";
  private static final String MEAN_WORTH = "paced.meanWorth";

  private final Utility utility;
  private final double budget;
  private final int seed;
  private final List<Row> rows = new ArrayList<>();
  private double rowsRemembered;
  private double meanWorth;

  public PacedChoice(Utility utility, double budget, int seed) {
    this.utility = utility;
    this.budget = budget;
    this.seed = seed;
  }

  @Override
  public List<Request> offer(Row row, long available) {
    rows.add(row);
    return rows.size() < BatchSelector.LARGEST_BATCH ? List.of() : endRound(available);
  }

  @Override
  public List<Request> endRound(long available) {
    double[] worths = utility.worths(rows);
    double pace = 0;
    for (int i = 0; i < worths.length; i++) {
      rowsRemembered = Math.min(rowsRemembered + 1, LABELS_REMEMBERED / budget);
      meanWorth += (worths[i] - meanWorth) / rowsRemembered;
      pace += budget * (EVEN_SHARE + (1 - EVEN_SHARE) * worths[i] / meanWorth);
    }
    double wanted = Math.max(pace * available / USUAL_SAVINGS, available - MOST_SAVINGS);
    double labels = Math.min(wanted, Math.min(available, worths.length));
    List<Request> requests = Pool.requests(rows, worths, labels, utility.sharing(), seed);
    rows.clear();
    return requests;
  }

  @Override
  public List<Request> flush(long available) {
    return endRound(available);
  }

  @Override
  public List<Row> waiting() {
    return rows;
  }

  @Override
  public void resume(List<Row> waiting) {
    rows.clear();
    rows.addAll(waiting);
  }

  @Override
  public void save(State state) {
    utility.save(state);
    state.put(ROWS, rowsRemembered);
    state.put(MEAN_WORTH, meanWorth);
  }

  @Override
  public void restore(State state) {
    utility.restore(state);
    rowsRemembered = state.number(ROWS);
    meanWorth = state.number(MEAN_WORTH);
  }
}
