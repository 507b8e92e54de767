package pyaclmoa.engine;

import com.yahoo.labs.samoa.instances.Instance;
import java.io.Serializable;
import java.util.List;

/**
 * A label, with what was known of its row on arrival.
 *
 * @param id the row's place in the stream; negative for a label given freely, outside the stream
 * @param features the row's values, which are the learner's from here on
 * @param surroundings those of the row, or {@link Learner#ALONE} if they are not known
 * @param chance that of its request, or {@link Request#NO_CHANCE}
 * @param warmup whether the row was part of the warm-up
 */
public record Answer(
    long id, Instance features, double[] surroundings, double chance, boolean warmup, int label)
    implements Serializable {
  public Answer(Request request, boolean warmup, int label) {
    this(
        request.row().id(),
        request.row().features(),
        request.row().surroundings(),
        request.chance(),
        warmup,
        label);
  }

  public static long[] ids(List<Answer> round) {
    return round.stream().mapToLong(Answer::id).toArray();
  }

  public static int[] labels(List<Answer> round) {
    return round.stream().mapToInt(Answer::label).toArray();
  }

  /** Whether it was given freely, outside the stream. */
  public boolean isFree() {
    return id < 0;
  }

  /** The rows of the stream that it speaks for: 1 over its chance, or itself if it had none. */
  public double rowsStoodFor() {
    return chance > 0 ? 1 / chance : 1;
  }

  /** The features, with the class filled in. */
  public Instance labelled() {
    features.setClassValue(label);
    return features;
  }
}
