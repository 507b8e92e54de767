package pyaclmoa.strategy;

import java.util.List;
import pyaclmoa.engine.Request;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.Seeds;
import pyaclmoa.engine.Selector;
import pyaclmoa.engine.State;
import pyaclmoa.engine.Utility;

/**
 * Decides on each row as it arrives: the chance of asking grows with the row's worth, relative to
 * recent rows, and with the labels saved up. It is a chance and not a threshold because a threshold
 * can lock onto a stream's cycle, and never sees a drift among confident rows.
 */
public final class PacedChoice implements Selector {
  private static final double USUAL_SAVINGS = 4;
  private static final double MOST_SAVINGS = 10;
  private static final double LABELS_REMEMBERED = 20;
  private static final String ROWS = "paced.rows";
  private static final String MEAN_WORTH = "paced.meanWorth";

  private final Utility utility;
  private final double budget;
  private final int seed;
  private double rowsRemembered;
  private double meanWorth;

  public PacedChoice(Utility utility, double budget, int seed) {
    this.utility = utility;
    this.budget = budget;
    this.seed = seed;
  }

  @Override
  public List<Request> offer(Row row, long available) {
    double worth = utility.worth(row.probabilities());
    rowsRemembered = Math.min(rowsRemembered + 1, LABELS_REMEMBERED / budget);
    meanWorth += (worth - meanWorth) / rowsRemembered;
    if (available == 0) {
      return List.of();
    }
    double paced = budget * worth / meanWorth * available / USUAL_SAVINGS;
    double chance = available >= MOST_SAVINGS ? 1 : Math.min(1, paced);
    boolean ask = Seeds.forStep(seed, row.id()).nextDouble() < chance;
    return ask ? List.of(new Request(row, chance)) : List.of();
  }

  @Override
  public void save(State state) {
    state.put(ROWS, rowsRemembered);
    state.put(MEAN_WORTH, meanWorth);
  }

  @Override
  public void restore(State state) {
    rowsRemembered = state.number(ROWS);
    meanWorth = state.number(MEAN_WORTH);
  }
}
