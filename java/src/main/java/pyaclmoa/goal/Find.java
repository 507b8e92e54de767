package pyaclmoa.goal;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.List;
import java.util.function.Supplier;
import pyaclmoa.engine.Answer;
import pyaclmoa.engine.Goal;

/**
 * Spends the labels on the rows likeliest to be of one class, and predicts that class from the
 * probability at which its F1 has been best.
 */
public final class Find implements Goal {
  private static final double LEAST_WORTH = 1e-9;

  private final String name;
  private final Threshold threshold = new Threshold();
  private int code = -1;
  private boolean isSeen;
  private boolean isKnownElsewhere;

  public Find(String name) {
    this.name = name;
  }

  @Override
  public void meet(Instance row) {
    if (code < 0) {
      List<String> classes = row.classAttribute().getAttributeValues();
      if ((code = classes.indexOf(name)) < 0) {
        throw new IllegalArgumentException(
            "There is no class '%s' to find: choose from %s.".formatted(name, classes));
      }
    }
  }

  /** Squared, so that row by row the many unlikely rows do not outweigh the few likely ones. */
  @Override
  public double worth(double[] probabilities) {
    return canRank() ? probabilities[code] * probabilities[code] + LEAST_WORTH : 1;
  }

  @Override
  public Sharing sharing() {
    return canRank() ? Sharing.BEST : Sharing.BY_CLUSTER;
  }

  @Override
  public void modelIsElsewhere(boolean elsewhere) {
    isKnownElsewhere = elsewhere;
  }

  private boolean canRank() {
    return isSeen || isKnownElsewhere;
  }

  @Override
  public double[] votes(double[] probabilities) {
    double[] votes = probabilities.clone();
    // Below the threshold, any other class comes first.
    votes[code] = isSeen && probabilities[code] >= threshold.value() ? 1 : 0;
    return votes;
  }

  @Override
  public void learn(Answer answer, Supplier<double[]> probabilities) {
    if (isSeen && !answer.warmup() && !answer.isFree()) {
      threshold.learn(probabilities.get()[code], answer.label() == code, answer.rowsStoodFor());
    }
    isSeen |= answer.label() == code;
  }
}
