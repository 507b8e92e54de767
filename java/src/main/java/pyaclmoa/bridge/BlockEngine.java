package pyaclmoa.bridge;

import com.yahoo.labs.samoa.instances.Instance;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import pyaclmoa.engine.Answer;
import pyaclmoa.engine.Decision;
import pyaclmoa.engine.Engine;
import pyaclmoa.engine.Request;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.State;

/**
 * An {@link Engine} that Python drives with blocks. The methods that return a boolean work on the
 * block's next rows, and say whether any remain. An array of no fixed size crosses as its length,
 * then its numbers.
 */
public final class BlockEngine {
  private final Engine engine;
  private final List<Request> requests = new ArrayList<>();
  private final List<Answer> round = new ArrayList<>();

  public BlockEngine(Engine engine) {
    this.engine = engine;
  }

  /**
   * Learns labelled rows. Each has its notes: the id, the chance, whether it was in the warm-up,
   * whether it ends its round, and the surroundings.
   */
  public boolean teach(BlockHeader header, DoubleBuffer block, DoubleBuffer notes) {
    return Slices.run(
        header,
        block,
        row -> {
          long id = (long) notes.get();
          double chance = notes.get();
          boolean warmup = notes.get() > 0;
          boolean endsRound = notes.get() > 0;
          int label = (int) row.classValue();
          row.setMissing(row.classIndex());
          round.add(new Answer(id, row, array(notes), chance, warmup, label));
          if (endsRound) {
            engine.teach(List.copyOf(round));
            round.clear();
          }
        });
  }

  /** Writes each row's probabilities, then its predicted class. */
  public boolean predict(BlockHeader header, DoubleBuffer block, DoubleBuffer opinions) {
    return Slices.run(header, block, row -> write(engine.predict(row), opinions));
  }

  /** Like {@link #predict}, where the opinions already hold a Python learner's votes. */
  public boolean decide(BlockHeader header, DoubleBuffer block, DoubleBuffer opinions) {
    return Slices.run(
        header, block, row -> write(engine.probabilities(peek(row, opinions), row), opinions));
  }

  /** Like {@link #predict}, for the stream's next rows. */
  public boolean observe(BlockHeader header, DoubleBuffer block, DoubleBuffer opinions) {
    return Slices.run(
        header,
        block,
        instance -> {
          Row row = engine.forecast(instance);
          write(row.probabilities(), opinions);
          requests.addAll(engine.observe(row));
        });
  }

  /**
   * Like {@link #observe}, where the opinions already hold the probabilities of a model that lives
   * elsewhere. The predictions are that model's own, so no goal tilts them.
   */
  public boolean observeFor(BlockHeader header, DoubleBuffer block, DoubleBuffer opinions) {
    return Slices.run(
        header,
        block,
        instance -> {
          double[] given = peek(instance, opinions);
          opinions.put(given).put(Decision.of(given));
          requests.addAll(engine.observe(engine.forecast(instance), given));
        });
  }

  public void endRound() {
    requests.addAll(engine.endRound());
  }

  public void flush() {
    requests.addAll(engine.flush());
  }

  /** The requests made since the last call: each one's id, chance and surroundings. */
  public double[] takeRequests() {
    DoubleStream.Builder numbers = DoubleStream.builder();
    requests.forEach(request -> add(request.row(), request.chance(), numbers));
    requests.clear();
    return numbers.build().toArray();
  }

  /** The waiting rows from {@code firstId} on, in the form of requests. */
  public double[] waitingFrom(long firstId) {
    DoubleStream.Builder numbers = DoubleStream.builder();
    for (Row row : engine.selector().waiting()) {
      if (row.id() >= firstId) {
        add(row, Request.NO_CHANCE, numbers);
      }
    }
    return numbers.build().toArray();
  }

  /** The number of waiting rows, then the budget's labels in hand and its remainder. */
  public long[] counts() {
    return new long[] {
      engine.selector().waiting().size(), engine.budget().available(), engine.budget().remainder()
    };
  }

  public State state() {
    State state = new State();
    engine.save(state);
    return state;
  }

  /**
   * Gives the selector back its waiting rows, from {@code firstId} on. Each has its notes: the
   * probabilities and the surroundings.
   */
  public void resume(long firstId, BlockHeader header, DoubleBuffer block, DoubleBuffer notes) {
    List<Row> waiting = new ArrayList<>();
    while (block.hasRemaining()) {
      Instance features = header.next(block);
      waiting.add(new Row(firstId + waiting.size(), features, array(notes), array(notes)));
    }
    engine.selector().resume(waiting);
    requests.clear();
  }

  private void write(double[] probabilities, DoubleBuffer opinions) {
    opinions.put(probabilities).put(Decision.of(engine.goal().votes(probabilities)));
  }

  private static double[] peek(Instance row, DoubleBuffer opinions) {
    double[] votes = new double[row.numClasses()];
    opinions.get(opinions.position(), votes);
    return votes;
  }

  private static void add(Row row, double chance, DoubleStream.Builder numbers) {
    numbers.add(row.id()).add(chance).add(row.surroundings().length);
    for (double number : row.surroundings()) {
      numbers.add(number);
    }
  }

  private static double[] array(DoubleBuffer notes) {
    double[] array = new double[(int) notes.get()];
    notes.get(array);
    return array;
  }
}
