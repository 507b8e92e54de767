package pyaclmoa.engine;

import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.Classifier;
import moa.options.ClassOption;

/** The engine as a MOA active learner, which answers its own requests from the class column. */
public abstract class EngineClassifier extends BudgetedClassifier {
  private static final long serialVersionUID = 1L;

  public final ClassOption baseLearnerOption;

  public final IntOption labelDelayOption =
      new IntOption(
          "labelDelay", 'd', "Rows from a request to its label.", 0, 0, Integer.MAX_VALUE);

  private record Promise(Answer answer, long due) implements Serializable {}

  private final List<Integer> undecidedLabels = new ArrayList<>();
  private final Queue<Promise> promises = new ArrayDeque<>();
  private Engine engine;
  private transient Instance lastInstance;
  private transient Row lastRow;

  protected EngineClassifier(String defaultLearner) {
    baseLearnerOption =
        new ClassOption(
            "baseLearner", 'l', "The classifier to teach.", Classifier.class, defaultLearner);
  }

  protected abstract Selector newSelector();

  /** A fresh engine with these options. */
  public final Engine newEngine() {
    Classifier template = (Classifier) getPreparedClassOption(baseLearnerOption);
    return new Engine(
        MoaLearner.like(template, randomSeed).forEngine(),
        newSelector(),
        new Budget(budgetOption.getValue()),
        warmupOption.getValue());
  }

  /** Makes another's engine choose with these options from now on. */
  public final void takeOver(Engine other) {
    other.chooseBy(newSelector(), new Budget(budgetOption.getValue()));
  }

  @Override
  protected final void restart() {
    engine = newEngine();
    undecidedLabels.clear();
    promises.clear();
    lastInstance = null;
  }

  @Override
  public final double[] getVotesForInstance(Instance instance) {
    lastInstance = instance;
    lastRow = engine.forecast(instance);
    return lastRow.probabilities().clone();
  }

  @Override
  public final void trainOnInstanceImpl(Instance instance) {
    Row row = instance == lastInstance ? lastRow : engine.forecast(instance);
    lastInstance = null;
    undecidedLabels.add((int) instance.classValue());
    boolean warmup = row.id() < warmupOption.getValue();
    promise(engine.observe(row), row.id(), warmup);
    promise(engine.endRound(), row.id(), warmup);
    if (engine.selector().waiting().isEmpty()) {
      undecidedLabels.clear();
    }
    List<Answer> round = new ArrayList<>();
    while (!promises.isEmpty() && promises.peek().due() <= row.id()) {
      round.add(promises.remove().answer());
    }
    if (!round.isEmpty()) {
      engine.teach(round);
    }
  }

  /** Looks up the labels of the requests made at the row {@code now}, and holds them until due. */
  private void promise(List<Request> requests, long now, boolean warmup) {
    long firstUndecided = now + 1 - undecidedLabels.size();
    long due = now + (warmup ? 0 : labelDelayOption.getValue());
    for (Request request : requests) {
      Row row = request.row();
      report(row.id());
      int label = undecidedLabels.get((int) (row.id() - firstUndecided));
      Answer answer =
          new Answer(row.id(), row.features(), row.surroundings(), request.chance(), warmup, label);
      promises.add(new Promise(answer, due));
    }
  }

  @Override
  public final long drifts() {
    return engine.learner().drifts();
  }

  @Override
  public final void getModelDescription(StringBuilder out, int indent) {
    ((AbstractClassifier) engine.learner()).getModelDescription(out, indent);
  }
}
