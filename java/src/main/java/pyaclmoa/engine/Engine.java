package pyaclmoa.engine;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.BitSet;
import java.util.List;

/**
 * Ask now, teach later: predicts each row, lets the selector spend the budget, and learns labels
 * whenever they come. The class column of a row is hidden before anything else sees it.
 */
public final class Engine implements Resumable {
  private final Learner learner;
  private final Goal goal;
  private final BitSet knownClasses = new BitSet();
  private Selector selector;
  private Budget budget;
  private long warmup;
  private long rowsSeen;
  private long requestsLeft = Long.MAX_VALUE;

  public Engine(Learner learner, Goal goal, Selector selector, Budget budget, long warmup) {
    this.learner = learner;
    this.goal = goal;
    this.selector = selector;
    this.budget = budget;
    this.warmup = warmup;
  }

  /** The probabilities of a row taken by itself. Changes nothing. */
  public double[] predict(Instance instance) {
    return probabilities(learner.votes(Row.withoutClass(instance)), instance);
  }

  /** The instance as the stream's next row, with its prediction. Changes nothing. */
  public Row forecast(Instance instance) {
    Instance features = Row.withoutClass(instance);
    Learner.Forecast forecast = learner.forecast(rowsSeen, features);
    return new Row(
        rowsSeen, features, probabilities(forecast.votes(), features), forecast.surroundings());
  }

  /** Takes the row just forecast, and returns the requests that are now made. */
  public List<Request> observe(Row row) {
    learner.see(row, rowsSeen < warmup);
    return choose(row);
  }

  /** Likewise, but chooses by the probabilities of a model that lives elsewhere. */
  public List<Request> observe(Row row, double[] elsewhere) {
    learner.see(row, rowsSeen < warmup);
    return choose(new Row(row.id(), row.features(), elsewhere, row.surroundings()));
  }

  private List<Request> choose(Row row) {
    if (rowsSeen++ < warmup) {
      List<Request> requests = requestsLeft > 0 ? List.of(new Request(row, 1)) : List.of();
      requestsLeft -= requests.size();
      return requests;
    }
    if (selector.spendsTheBudget()) {
      budget.earn();
    }
    return charge(selector.offer(row, available()));
  }

  /** Ends a round of rows: labels may come before the next one. */
  public List<Request> endRound() {
    return charge(selector.endRound(available()));
  }

  /** Decides now on a part-filled batch. */
  public List<Request> flush() {
    return charge(selector.flush(available()));
  }

  /** Learns a round of labels. */
  public void teach(List<Answer> round) {
    for (Answer answer : round) {
      goal.meet(answer.features());
      goal.learn(
          answer, () -> probabilities(learner.votesBeforeLearning(answer), answer.features()));
    }
    for (Answer answer : round) {
      knownClasses.set(answer.label());
    }
    selector.hear(round);
    learner.learn(round);
  }

  /** Chooses in another way from the next row on, and keeps what was learnt. */
  public void chooseBy(Selector selector, Budget budget) {
    this.selector = selector;
    this.budget = budget;
  }

  /**
   * Resumes a stream.
   *
   * @param warmup the id of the first row after the warm-up
   * @param requestsLeft how many more requests may ever be made
   */
  public void resume(long rowsSeen, long warmup, long requestsLeft) {
    this.rowsSeen = rowsSeen;
    this.warmup = warmup;
    this.requestsLeft = requestsLeft;
  }

  @Override
  public void save(State state) {
    learner.save(state);
    selector.save(state);
  }

  @Override
  public void restore(State state) {
    learner.restore(state);
    selector.restore(state);
  }

  public Learner learner() {
    return learner;
  }

  public Goal goal() {
    return goal;
  }

  public Selector selector() {
    return selector;
  }

  public Budget budget() {
    return budget;
  }

  /** A learner's votes on a row, as probabilities. */
  public double[] probabilities(double[] votes, Instance row) {
    goal.meet(row);
    return Votes.toProbabilities(votes, row.numClasses(), knownClasses);
  }

  private long available() {
    return Math.min(selector.quota().orElse(budget.available()), requestsLeft);
  }

  private List<Request> charge(List<Request> requests) {
    budget.spend(selector.spendsTheBudget() ? requests.size() : 0);
    requestsLeft -= requests.size();
    return requests.isEmpty() ? requests : requests.stream().map(this::withSurroundings).toList();
  }

  private Request withSurroundings(Request request) {
    Row row = request.row();
    double[] surroundings = learner.surroundingsOnRequest(row);
    return new Request(
        new Row(row.id(), row.features(), row.probabilities(), surroundings), request.chance());
  }
}
