package pyaclmoa.engine;

import com.github.javacliparser.FlagOption;
import com.github.javacliparser.IntOption;
import com.github.javacliparser.StringOption;
import com.yahoo.labs.samoa.instances.Instance;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import moa.classifiers.Classifier;
import moa.core.StringUtils;
import moa.options.ClassOption;
import pyaclmoa.goal.Balance;
import pyaclmoa.goal.Doubt;
import pyaclmoa.goal.Find;
import pyaclmoa.strategy.QuotaChoice;

/** The engine as a MOA active learner, which answers its own requests from the class column. */
public abstract class EngineClassifier extends BudgetedClassifier {
  private static final long serialVersionUID = 1L;

  public final ClassOption baseLearnerOption;

  public final IntOption labelDelayOption =
      new IntOption(
          "labelDelay", 'd', "Rows from a request to its label.", 0, 0, Integer.MAX_VALUE);

  public final IntOption roundSizeOption =
      new IntOption(
          "roundSize", 'r', "Labels come back once every so many rows.", 1, 1, Integer.MAX_VALUE);

  public final StringOption findOption =
      new StringOption("find", 'f', "A class to find and rank well, in place of accuracy.", "");

  public final FlagOption balancedOption =
      new FlagOption("balanced", 'a', "Aim at balanced accuracy, in place of accuracy.");

  public final IntOption quotaOption =
      new IntOption(
          "quota",
          'q',
          "The best so many rows of each round, in place of the budget; -1 for none.",
          -1,
          -1,
          Integer.MAX_VALUE);

  private record Promise(Answer answer, long due) implements Serializable {}

  // With a List<Integer> here, the optimising compiler of Java 25.0.3 crashes now and then.
  private int[] undecidedLabels = new int[1];
  private int undecided;
  private final Queue<Promise> promises = new ArrayDeque<>();
  private Engine engine;
  private long latestId;
  private transient Guests guests;
  private transient Instance lastInstance;
  private transient Row lastRow;

  protected EngineClassifier(String defaultLearner) {
    baseLearnerOption =
        new ClassOption(
            "baseLearner", 'l', "The classifier to teach.", Classifier.class, defaultLearner);
  }

  protected abstract Selector newSelector(Utility utility);

  /** Uses these parts in every engine from now on. */
  public final void host(Guests guests) {
    this.guests = guests;
  }

  private Guests guests() {
    return Objects.requireNonNullElse(guests, Guests.NONE); // A copy by MOA has none.
  }

  /** A fresh engine with these options. */
  public final Engine newEngine() {
    Classifier template = (Classifier) getPreparedClassOption(baseLearnerOption);
    Goal goal = newGoal();
    return new Engine(
        guests().learner().orElseGet(() -> MoaLearner.like(template, randomSeed).forEngine()),
        goal,
        selectorFor(goal),
        new Budget(budgetOption.getValue()),
        warmupOption.getValue());
  }

  /** Makes another's engine choose with these options from now on. */
  public final void takeOver(Engine other) {
    other.chooseBy(selectorFor(other.goal()), new Budget(budgetOption.getValue()));
  }

  private Goal newGoal() {
    if (findOption.getValue().isEmpty()) {
      return balancedOption.isSet() ? new Balance() : new Doubt();
    }
    if (balancedOption.isSet()) {
      throw new IllegalArgumentException("-f and -a are two different goals: give one of them.");
    }
    return new Find(findOption.getValue());
  }

  private Selector selectorFor(Goal goal) {
    int quota = quotaOption.getValue();
    Utility utility = guests().utility().orElse(goal);
    Selector ours = quota < 0 ? newSelector(utility) : new QuotaChoice(utility, quota, randomSeed);
    return guests().selector().orElse(ours);
  }

  @Override
  protected final void restart() {
    engine = newEngine();
    undecided = 0;
    promises.clear();
    lastInstance = null;
  }

  @Override
  public final double[] getVotesForInstance(Instance instance) {
    lastInstance = instance;
    lastRow = engine.forecast(instance);
    return engine.goal().votes(lastRow.probabilities()).clone();
  }

  @Override
  public final double[] probabilitiesBehind(double[] votes) {
    return lastRow.probabilities();
  }

  @Override
  public final void trainOnInstanceImpl(Instance instance) {
    Row row = instance == lastInstance ? lastRow : engine.forecast(instance);
    lastInstance = null;
    if (undecided == undecidedLabels.length) {
      undecidedLabels = Arrays.copyOf(undecidedLabels, 2 * undecided);
    }
    undecidedLabels[undecided++] = (int) instance.classValue();
    latestId = row.id();
    promise(engine.observe(row));
    if (inWarmup() || (latestId + 1 - warmupOption.getValue()) % roundSizeOption.getValue() == 0) {
      endRound();
    }
  }

  @Override
  public final void endRound() {
    promise(engine.endRound());
    List<Answer> round = new ArrayList<>();
    while (!promises.isEmpty() && promises.peek().due() <= latestId) {
      round.add(promises.remove().answer());
    }
    if (!round.isEmpty()) {
      engine.teach(round);
    }
  }

  /** Looks up the labels of the requests just made, and holds them until they are due. */
  private void promise(List<Request> requests) {
    long firstUndecided = latestId + 1 - undecided;
    long due = latestId + (inWarmup() ? 0 : labelDelayOption.getValue());
    for (Request request : requests) {
      int label = undecidedLabels[(int) (request.row().id() - firstUndecided)];
      report(request.row().id(), label);
      promises.add(new Promise(new Answer(request, inWarmup(), label), due));
    }
    if (engine.selector().waiting().isEmpty()) {
      undecided = 0;
    }
  }

  private boolean inWarmup() {
    return latestId < warmupOption.getValue();
  }

  @Override
  public final long drifts() {
    return engine.learner().drifts();
  }

  @Override
  public final void getModelDescription(StringBuilder out, int indent) {
    if (engine.learner() instanceof MoaLearner moa) {
      moa.getModelDescription(out, indent);
    } else {
      StringUtils.appendIndented(out, indent, baseLearnerOption.getValueAsCLIString());
    }
  }
}
