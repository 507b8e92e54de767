package pyaclmoa.strategy;

import java.util.List;
import java.util.SplittableRandom;
import pyaclmoa.engine.Row;

/** Draws each batch's quota at random: ACLStream's wait without its choice. */
public final class RandomChoice extends BatchSelector {
  public RandomChoice(int batchSize, int seed) {
    super(batchSize, seed);
  }

  @Override
  protected int[] choose(List<Row> batch, int quota, SplittableRandom random) {
    return sample(batch.size(), quota, random);
  }

  @Override
  protected double chance(int quota, int size) {
    return (double) quota / size;
  }

  /** Draws {@code count} of the numbers below {@code size}, without replacement, in order. */
  public static int[] sample(int size, int count, SplittableRandom random) {
    int[] chosen = new int[count];
    for (int place = 0, taken = 0; taken < count; place++) {
      if (random.nextInt(size - place) < count - taken) {
        chosen[taken++] = place;
      }
    }
    return chosen;
  }
}
