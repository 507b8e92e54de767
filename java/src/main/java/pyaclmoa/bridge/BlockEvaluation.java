package pyaclmoa.bridge;

import com.yahoo.labs.samoa.instances.Instance;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import moa.classifiers.active.ALClassifier;
import moa.evaluation.ALWholeRunEvaluator;
import pyaclmoa.engine.Guests;
import pyaclmoa.evaluation.Evaluation;
import pyaclmoa.evaluation.Scores;

/** An {@link Evaluation} that Python feeds with blocks. Each result may be collected once. */
public final class BlockEvaluation {
  private final BlockHeader header;
  private final Evaluation evaluation;
  private final Scores scores;
  private final int window;
  private final boolean keepRows;
  private final Map<String, DoubleStream.Builder> curve = new LinkedHashMap<>();
  private final IntStream.Builder predictions = IntStream.builder();
  private final DoubleStream.Builder probabilities = DoubleStream.builder();
  private final long[] labelsByClass;
  private final BitSet queried = new BitSet();

  public BlockEvaluation(
      ALClassifier learner,
      BlockHeader header,
      int warmup,
      int seed,
      Guests guests,
      int window,
      boolean keepRows) {
    this.header = header;
    this.window = window;
    this.keepRows = keepRows;
    ALWholeRunEvaluator evaluator = new ALWholeRunEvaluator();
    evaluator.widthOption.setValue(window);
    evaluator.prepareForUse();
    scores = evaluator.scores();
    evaluation = new Evaluation(learner, evaluator, header.forMoa(), warmup, seed, guests);
    labelsByClass = new long[header.forMoa().numClasses()];
    evaluation.onRequest((row, label) -> {
      labelsByClass[label]++;
      if (keepRows) {
        queried.set(Math.toIntExact(row));
      }
    });
  }

  /** Evaluates the block's next rows; returns whether any remain. */
  public boolean advance(DoubleBuffer block) {
    return Slices.run(header, block, this::process);
  }

  public Evaluation evaluation() {
    return evaluation;
  }

  public Scores scores() {
    return scores;
  }

  /**
   * The curve's columns by name, with a point for each window of rows, and one for the last row.
   */
  public Map<String, double[]> curve() {
    addPoint();
    Map<String, double[]> columns = new LinkedHashMap<>();
    curve.forEach((name, points) -> columns.put(name, points.build().toArray()));
    return columns;
  }

  public int[] predictions() {
    return predictions.build().toArray();
  }

  /** Row after row. */
  public double[] probabilities() {
    return probabilities.build().toArray();
  }

  public long[] labelsByClass() {
    return labelsByClass;
  }

  public int[] queriedRows() {
    return queried.stream().toArray();
  }

  private void process(Instance row) {
    // A point waits for the next scored row, because the end of the run may add requests to it.
    if (scores.rows() > 0 && scores.rows() % window == 0 && !row.classIsMissing()) {
      addPoint();
    }
    int prediction = evaluation.process(row);
    if (keepRows && prediction != Evaluation.NOT_SCORED) {
      predictions.add(prediction);
      Arrays.stream(evaluation.probabilities()).forEach(probabilities);
    }
  }

  private void addPoint() {
    add("rows_scored", scores.rows());
    add("labels_used", scores.labels());
    add("drifts", evaluation.drifts());
    add("accuracy", scores.accuracy());
    add("window_accuracy", scores.windowAccuracy());
    add("kappa", scores.kappa());
    add("kappa_t", scores.kappaTemporal());
  }

  private void add(String column, double value) {
    curve.computeIfAbsent(column, name -> DoubleStream.builder()).add(value);
  }
}
