package pyaclmoa.engine;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.function.Supplier;

/**
 * What the labels and the predictions are for. It says what a label is worth, and tilts the {@link
 * Decision}. Like a learner, it knows only what the answers told it, so replaying them rebuilds it.
 */
public interface Goal extends Utility {
  /** Votes whose largest is the class to predict. */
  default double[] votes(double[] probabilities) {
    return probabilities;
  }

  /** Is shown a row before each use, for the sake of its header. */
  default void meet(Instance row) {}

  /** Hears an answer, and may ask what the learner makes of its row before learning it. */
  default void learn(Answer answer, Supplier<double[]> probabilities) {}
}
