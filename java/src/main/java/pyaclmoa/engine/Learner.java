package pyaclmoa.engine;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.List;

/**
 * What the engine needs of a model. Rows reach it with their class hidden.
 *
 * <p>A live project stores no model, so a learner has two separate memories. What it knows from
 * labels is changed only by {@link #learn}, and is rebuilt by replaying the answers. What it knows
 * from the passing rows is changed only by {@link #see}, and is saved as its {@link State}.
 */
public interface Learner extends Resumable {
  /**
   * A learner's view of the stream's next row.
   *
   * @param votes a vote for each class, on any scale
   * @param surroundings what it will need of the earlier rows, should this one be labelled
   */
  record Forecast(double[] votes, double[] surroundings) {}

  /** The surroundings of a row that has none, or whose neighbours are not known. */
  double[] ALONE = {};

  /** The votes on a row taken by itself. Changes nothing. */
  double[] votes(Instance row);

  /** The votes on a row whose label has come, and is not learnt yet. Changes nothing. */
  default double[] votesBeforeLearning(Answer answer) {
    return votes(Row.withoutClass(answer.features()));
  }

  /** The votes on the stream's next row, which may draw on the rows before it. Changes nothing. */
  default Forecast forecast(long id, Instance row) {
    return new Forecast(votes(row), ALONE);
  }

  /**
   * Hears that the row just forecast has arrived. What it made of a row of the warm-up depends on
   * how soon the labels came, and must leave no trace.
   */
  default void see(Row row, boolean warmup) {}

  /**
   * The surroundings to keep for a row that is asked for after the warm-up. It may add what would
   * cost too much to note of every row. Changes nothing.
   */
  default double[] surroundingsOnRequest(Row row) {
    return row.surroundings();
  }

  /** Forecasts and sees a row, outside an engine. The row has the votes as its probabilities. */
  default Row meet(long id, Instance instance, boolean warmup) {
    Instance features = Row.withoutClass(instance);
    Forecast forecast = forecast(id, features);
    Row row = new Row(id, features, forecast.votes(), forecast.surroundings());
    see(row, warmup);
    return row;
  }

  /** Learns labels that came back together. */
  void learn(List<Answer> round);

  /** The drifts detected so far. */
  long drifts();
}
