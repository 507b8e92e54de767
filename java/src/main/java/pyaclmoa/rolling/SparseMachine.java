package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import pyaclmoa.engine.Tail;

/**
 * A linear machine on a row's {@link Tail}, whose cost follows what is not zero. A piece of text or
 * a sparse column counts for more the fewer of the remembered rows have it, as in TF-IDF.
 */
final class SparseMachine extends MarginMachine<SparseMachine.Bag> {
  /** Added to the log of a feature's rarity. The usual 1 trusts a few labels' counts too much. */
  private static final float RARITY_OFFSET = 3;

  /** The rarity given to the features that every row has. It is about that of an average piece. */
  private static final float USUAL_RARITY = 6;

  private static final int REFITS_PER_LABEL = 12;
  private static final long MOST_CELLS = 1 << 23;

  /** A row as a sparse vector. Its first {@code counted} features are weighted by their rarity. */
  static final class Bag extends Example {
    int[] indices;
    float[] values;
    int counted;
  }

  private static final class Feature implements Serializable {
    float[] weights = {};
    int rows;
    float logRows;
  }

  private final int width;
  private final Steps steps;
  private Feature[] features = {};
  private long cells;

  /**
   * @param besides if present, the machine also reads the header's columns and any embedding
   */
  SparseMachine(int width, int span, Optional<Steps> besides) {
    super(span, REFITS_PER_LABEL);
    this.width = width;
    steps = besides.orElse(null);
  }

  @Override
  Scores score(double[] row) {
    return score(bagOf(row));
  }

  @Override
  Scores score(Bag bag) {
    float[] scores = new float[classes()];
    float rarest = (float) Math.log1p(examples.size()) + RARITY_OFFSET;
    double squares = 0;
    for (int i = 0; i < bag.indices.length; i++) {
      Feature feature = bag.indices[i] < features.length ? features[bag.indices[i]] : null;
      float logRows = feature == null ? 0 : feature.logRows;
      float rarity = i < bag.counted ? rarest - logRows : USUAL_RARITY;
      float value = rarity * bag.values[i];
      squares += value * value;
      if (feature != null) {
        addScaled(scores, rarity * value, feature.weights, feature.weights.length);
      }
    }
    double length = Math.sqrt(squares);
    for (int c = 0; c < scores.length; c++) {
      scores[c] /= (float) length;
    }
    return new Scores(scores, length);
  }

  @Override
  Bag admit(double[] row) {
    if (steps != null) {
      steps.learn(row);
    }
    Bag bag = bagOf(row);
    count(bag, 1);
    return bag;
  }

  @Override
  void shift(Bag bag, int label, float change) {
    for (int i = 0; i < bag.indices.length; i++) {
      Feature feature = features[bag.indices[i]];
      if (label >= feature.weights.length) {
        feature.weights = Arrays.copyOf(feature.weights, classes());
      }
      feature.weights[label] += change * bag.values[i];
    }
  }

  @Override
  void release(Bag bag) {
    count(bag, -1);
  }

  @Override
  boolean isFull() {
    return cells + (long) examples.size() * classes() > MOST_CELLS;
  }

  private void count(Bag bag, int change) {
    cells += (long) change * bag.indices.length;
    for (int index : bag.indices) {
      if (index >= features.length) {
        features = Arrays.copyOf(features, index + index / 8 + 1);
      }
      Feature feature = features[index] == null ? new Feature() : features[index];
      feature.rows += change;
      feature.logRows = (float) Math.log1p(feature.rows);
      features[index] = feature.rows > 0 ? feature : null;
    }
  }

  private Bag bagOf(double[] row) {
    Tail tail = new Tail(row, width);
    Bag bag = new Bag();
    bag.counted = tail.size() - tail.embedded();
    int pairs = steps == null ? bag.counted : tail.size();
    int size = pairs + 1 + (steps == null ? 0 : steps.size());
    bag.indices = new int[size];
    bag.values = new float[size];
    double squares = 0;
    for (int i = 0; i < bag.counted; i++) {
      double value = tail.value(i) == Memory.MISSING ? 0 : tail.value(i);
      bag.indices[i] = Steps.END + tail.index(i);
      // A word said ten times is not ten times the evidence.
      bag.values[i] =
          value == 1
              ? 1
              : (float) (Math.copySign(Math.log1p(Math.abs(value)), value) / Math.log(2));
      squares += bag.values[i] * bag.values[i];
    }
    // The other parts are sized by the text, so that a long text does not drown them.
    float length = squares > 0 ? (float) Math.sqrt(squares) : 1;
    for (int i = bag.counted; i < pairs; i++) {
      bag.indices[i] = Steps.END + tail.index(i);
      bag.values[i] = length * (float) tail.value(i);
    }
    bag.values[pairs] = length / 4; // Index 0 is a constant, for each class's bias.
    if (steps != null) {
      steps.write(row, length, bag.indices, bag.values, pairs + 1);
    }
    return bag;
  }
}
