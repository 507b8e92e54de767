package pyaclmoa.strategy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import pyaclmoa.engine.Request;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.Seeds;
import pyaclmoa.engine.Selector;

/** Waits for a full batch, then spends all that the budget allows on it. */
public abstract class BatchSelector implements Selector {
  public static final int LARGEST_BATCH = 10_000;

  private final int batchSize;
  private final int seed;
  private final List<Row> batch = new ArrayList<>();

  protected BatchSelector(int batchSize, int seed) {
    this.batchSize = batchSize;
    this.seed = seed;
  }

  /** The places in the batch of {@code quota} rows, which is some but not all of them. */
  protected abstract int[] choose(List<Row> batch, int quota, SplittableRandom random);

  /** Each row's chance of being among the {@code quota} chosen of {@code size}. */
  protected double chance(int quota, int size) {
    return Request.NO_CHANCE;
  }

  @Override
  public final List<Request> offer(Row row, long available) {
    batch.add(row);
    return batch.size() < batchSize ? List.of() : flush(available);
  }

  @Override
  public final List<Request> flush(long available) {
    List<Request> chosen = new ArrayList<>();
    if (available >= batch.size()) {
      batch.forEach(row -> chosen.add(new Request(row, 1)));
    } else if (available > 0) {
      int[] places = choose(batch, (int) available, Seeds.forStep(seed, batch.getFirst().id()));
      Arrays.sort(places);
      for (int place : places) {
        chosen.add(new Request(batch.get(place), chance(places.length, batch.size())));
      }
    }
    batch.clear();
    return chosen;
  }

  @Override
  public final List<Row> waiting() {
    return batch;
  }

  @Override
  public final void resume(List<Row> waiting) {
    batch.clear();
    batch.addAll(waiting);
  }
}
