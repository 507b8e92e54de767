package pyaclmoa.guest;

import java.util.List;
import pyaclmoa.engine.Answer;
import pyaclmoa.engine.Request;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.Selector;

/** A strategy in Python that decides on each row as it comes, and keeps its own budget. */
public final class GuestSelector implements Selector {
  /** What Python implements. */
  public interface Calls {
    boolean asks(long id, double[] probabilities);

    void hear(long[] ids, int[] labels);
  }

  private final transient Calls calls;

  public GuestSelector(Calls calls) {
    this.calls = calls;
  }

  @Override
  public List<Request> offer(Row row, long available) {
    boolean asks = calls.asks(row.id(), row.probabilities());
    return asks ? List.of(new Request(row, Request.NO_CHANCE)) : List.of();
  }

  @Override
  public void hear(List<Answer> round) {
    calls.hear(Answer.ids(round), Answer.labels(round));
  }

  @Override
  public boolean spendsTheBudget() {
    return false;
  }
}
