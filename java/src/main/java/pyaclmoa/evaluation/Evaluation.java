package pyaclmoa.evaluation;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.BitSet;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import moa.classifiers.active.ALClassifier;
import moa.core.InstanceExample;
import moa.evaluation.ALClassificationPerformanceEvaluator;
import pyaclmoa.engine.BudgetedClassifier;
import pyaclmoa.engine.BudgetedClassifier.RequestListener;
import pyaclmoa.engine.Decision;
import pyaclmoa.engine.EngineClassifier;
import pyaclmoa.engine.Guests;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.Seeds;
import pyaclmoa.engine.Votes;

/**
 * The protocol, for any active learner: the warm-up rows are learnt and not scored, every later row
 * is predicted before its label can be learnt, and rows with no class are left out.
 */
public final class Evaluation {
  /** What {@link #process} returns for a row that is not scored. */
  public static final int NOT_SCORED = -1;

  private final ALClassifier learner;
  private final ALClassificationPerformanceEvaluator evaluator;
  private final int warmup;
  private final int seed;
  private final Consumer<Instance> warmupLesson;
  private final Optional<Pupil> pupil;
  private RequestListener requestListener = (row, label) -> {};
  private double labelNoise;
  private double[] lastOpinion;
  private InstanceExample lastScored;
  private long rowsLabelled;
  private long rowsSkipped;

  public Evaluation(
      ALClassifier learner,
      ALClassificationPerformanceEvaluator evaluator,
      InstancesHeader header,
      int warmup,
      int seed,
      Guests guests) {
    if (!header.classAttribute().isNominal()) {
      throw new IllegalArgumentException(
          "The class column '%s' is continuous: choose a column of categories."
              .formatted(header.classAttribute().name()));
    }
    this.learner = learner;
    this.evaluator = evaluator;
    this.warmup = warmup;
    this.seed = seed;
    if (learner instanceof EngineClassifier engine) {
      engine.host(guests);
    }
    learner.setRandomSeed(Seeds.forMoa(seed));
    pupil = Pupil.placedIn(learner, seed, guests.learner());
    if (learner instanceof BudgetedClassifier ours) {
      ours.begin(warmup, seed);
      ours.onRequest((id, label) -> requestListener.hear(id - warmup, label));
    }
    if (guests.learner().isPresent() && pupil.isEmpty() && !(learner instanceof EngineClassifier)) {
      throw new IllegalArgumentException(
          "This strategy cannot teach a Python learner: give it one of MOA's.");
    }
    warmupLesson = (pupil.isPresent() ? pupil.get() : learner)::trainOnInstance;
    learner.setModelContext(header);
  }

  /** Tells the listener which scored rows, counted from 0, are asked for. */
  public void onRequest(RequestListener listener) {
    requestListener = listener;
  }

  /** Gives each label this chance of being another class when it is taught. */
  public void addLabelNoise(double chance) {
    labelNoise = chance;
  }

  /** Takes the stream's next row, and returns its predicted class. */
  public int process(Instance row) {
    if (row.classIsMissing()) {
      rowsSkipped++;
      return NOT_SCORED;
    }
    boolean inWarmup = rowsLabelled++ < warmup;
    pupil.ifPresent(own -> own.meet(row, inWarmup));
    if (inWarmup) {
      teach(warmupLesson, row);
      learner.getLastLabelAcqReport();
      return NOT_SCORED;
    }
    lastScored = new InstanceExample(row);
    boolean hidesTheClass = learner instanceof BudgetedClassifier || pupil.isPresent();
    double[] votes = learner.getVotesForInstance(hidesTheClass ? row : Row.withoutClass(row));
    lastOpinion =
        learner instanceof BudgetedClassifier ours ? ours.probabilitiesBehind(votes) : votes;
    evaluator.addResult(lastScored, votes);
    int prediction = Decision.of(votes);
    int label = teach(learner::trainOnInstance, row);
    int requests = learner.getLastLabelAcqReport();
    evaluator.doLabelAcqReport(lastScored, requests);
    if (requests > 0 && !(learner instanceof BudgetedClassifier)) {
      requestListener.hear(rowsScored() - 1, label);
    }
    return prediction;
  }

  /** Offers the row with the label that a labeller would give, and returns that label. */
  private int teach(Consumer<Instance> lesson, Instance row) {
    int label = (int) row.classValue();
    int classes = row.numClasses();
    if (labelNoise > 0 && classes > 1) {
      // These steps are far from any that a method draws on. Every method meets the same slips.
      SplittableRandom random = Seeds.forStep(seed, Long.MIN_VALUE + rowsLabelled);
      if (random.nextDouble() < labelNoise) {
        int slip = (label + 1 + random.nextInt(classes - 1)) % classes;
        Instance mislabelled = Row.withoutClass(row);
        mislabelled.setClassValue(slip);
        lesson.accept(mislabelled);
        return slip;
      }
    }
    lesson.accept(row);
    return label;
  }

  /** The probabilities of the row just scored. */
  public double[] probabilities() {
    return Votes.toProbabilities(lastOpinion, lastScored.getData().numClasses(), new BitSet());
  }

  /** Ends the run and its last round. Refuses a run that had nothing to score. */
  public void finish() {
    requireScoredRows();
    if (learner instanceof BudgetedClassifier ours) {
      ours.endRound();
      evaluator.doLabelAcqReport(lastScored, ours.getLastLabelAcqReport());
    }
  }

  private void requireScoredRows() {
    if (rowsLabelled == 0) {
      throw new IllegalArgumentException(
          rowsSkipped == 0
              ? "The stream is empty: give one that has rows."
              : "None of the %d rows has a class: choose another class column."
                  .formatted(rowsSkipped));
    }
    if (rowsScored() == 0) {
      throw new IllegalArgumentException(
          "The stream's %d labelled rows leave none to score after a warm-up of %d: lower the warmup."
              .formatted(rowsLabelled, warmup));
    }
  }

  public long rowsScored() {
    return rowsLabelled - warmupLabels();
  }

  public long warmupLabels() {
    return Math.min(rowsLabelled, warmup);
  }

  public long rowsSkipped() {
    return rowsSkipped;
  }

  public long drifts() {
    return learner instanceof BudgetedClassifier ours
        ? ours.drifts()
        : pupil.map(Pupil::drifts).orElse(0L);
  }
}
