package pyaclmoa.engine;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.List;
import java.util.function.Supplier;

/**
 * What the labels and the predictions are for. It says what a label is worth, and tilts the {@link
 * Decision}. Like a learner, it knows only what the answers told it, so replaying them rebuilds it.
 */
public interface Goal extends Utility {
  /** The worth of one row's label. */
  double worth(double[] probabilities);

  @Override
  default double[] worths(List<Row> rows) {
    double[] worths = new double[rows.size()];
    for (int i = 0; i < worths.length; i++) {
      worths[i] = worth(rows.get(i).probabilities());
    }
    return worths;
  }

  /** Hears whether the probabilities come from a model that has had labels elsewhere. */
  default void modelIsElsewhere(boolean elsewhere) {}

  /** Votes whose largest is the class to predict. */
  default double[] votes(double[] probabilities) {
    return probabilities;
  }

  /** Is shown a row before each use, for the sake of its header. */
  default void meet(Instance row) {}

  /** Hears an answer, and may ask what the learner makes of its row before learning it. */
  default void learn(Answer answer, Supplier<double[]> probabilities) {}
}
