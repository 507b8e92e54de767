package pyaclmoa.strategy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import pyaclmoa.engine.Request;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.Selector;
import pyaclmoa.engine.State;
import pyaclmoa.engine.Utility;

/** Asks for a fixed number of each round's rows, in place of a budget, the worthiest first. */
public final class QuotaChoice implements Selector {
  private final Utility utility;
  private final int quota;
  private final int seed;
  private final List<Row> rows = new ArrayList<>();

  public QuotaChoice(Utility utility, int quota, int seed) {
    this.utility = utility;
    this.quota = quota;
    this.seed = seed;
  }

  @Override
  public OptionalLong quota() {
    return OptionalLong.of(quota);
  }

  @Override
  public List<Request> offer(Row row, long available) {
    rows.add(row);
    return List.of();
  }

  @Override
  public List<Request> endRound(long available) {
    double[] worths = utility.worths(rows);
    double labels = Math.min(available, rows.size());
    List<Request> requests = Pool.requests(rows, worths, labels, utility.sharing(), seed);
    requests.sort(
        Comparator.comparingDouble(
            each -> -worths[(int) (each.row().id() - rows.getFirst().id())]));
    rows.clear();
    return requests;
  }

  @Override
  public List<Row> waiting() {
    return rows;
  }

  @Override
  public void save(State state) {
    utility.save(state);
  }

  @Override
  public void restore(State state) {
    utility.restore(state);
  }

  /** A quota is for its own round, so rows that waited in an earlier batch are passed over. */
  @Override
  public void resume(List<Row> waiting) {
    rows.clear();
  }
}
