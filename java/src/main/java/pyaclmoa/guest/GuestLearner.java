package pyaclmoa.guest;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.Arrays;
import java.util.List;
import pyaclmoa.engine.Answer;
import pyaclmoa.engine.Learner;
import pyaclmoa.engine.State;

/** A model in Python. It has the rows already, so they are named by their ids. */
public final class GuestLearner implements Learner {
  /** What Python implements. */
  public interface Calls {
    /** The votes on this row and on any number of the next ones, end to end. */
    double[] votes(long id);

    /** Returns whether the model has changed. */
    boolean learn(long[] ids, int[] labels);
  }

  private final transient Calls calls;
  private double[] votesAhead = {};
  private long firstId;

  public GuestLearner(Calls calls) {
    this.calls = calls;
  }

  /** A row with no id is for Python to predict. */
  @Override
  public double[] votes(Instance row) {
    throw new UnsupportedOperationException();
  }

  @Override
  public double[] votesBeforeLearning(Answer answer) {
    return answer.surroundings();
  }

  @Override
  public Forecast forecast(long id, Instance row) {
    int classes = row.numClasses();
    if ((id - firstId) * classes >= votesAhead.length) {
      votesAhead = calls.votes(id);
      firstId = id;
    }
    int start = (int) (id - firstId) * classes;
    double[] votes = Arrays.copyOfRange(votesAhead, start, start + classes);
    return new Forecast(votes, votes);
  }

  @Override
  public void learn(List<Answer> round) {
    if (calls.learn(Answer.ids(round), Answer.labels(round))) {
      forgetVotes();
    }
  }

  @Override
  public void restore(State state) {
    forgetVotes();
  }

  @Override
  public long drifts() {
    return 0;
  }

  private void forgetVotes() {
    votesAhead = new double[0];
    firstId = 0;
  }
}
