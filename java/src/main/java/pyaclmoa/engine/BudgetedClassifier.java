package pyaclmoa.engine;

import com.github.javacliparser.FloatOption;
import com.github.javacliparser.IntOption;
import moa.capabilities.Capability;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.MultiClassClassifier;
import moa.classifiers.active.ALClassifier;
import moa.core.Measurement;

/** What our active learners share in MOA: a warm-up, a hard budget, and a record of requests. */
public abstract class BudgetedClassifier extends AbstractClassifier
    implements ALClassifier, MultiClassClassifier {
  private static final long serialVersionUID = 1L;

  public final FloatOption budgetOption =
      new FloatOption("budget", 'b', "The largest fraction of rows to label.", 0.1, 0, 1);

  public final IntOption warmupOption =
      new IntOption(
          "warmup",
          'n',
          "Rows labelled at the start, outside the budget. EvaluateACLStream sets this.",
          500,
          0,
          Integer.MAX_VALUE);

  private int unreported;
  private transient RequestListener listener;

  /** Hears of a request, and of the label that it buys. */
  public interface RequestListener {
    void hear(long row, int label);
  }

  /** The probabilities behind the votes just given, which a goal may have tilted. */
  public double[] probabilitiesBehind(double[] votes) {
    return votes;
  }

  /** The drifts detected so far. */
  public abstract long drifts();

  /** Starts again with no model. */
  protected abstract void restart();

  /** Ends the present round of rows, as when the stream ends in the middle of one. */
  public void endRound() {}

  /** Starts a run with this warm-up and seed. */
  public final void begin(int warmup, int seed) {
    warmupOption.setValue(warmup);
    setRandomSeed(seed);
    resetLearning();
  }

  /** Tells the listener of each row asked for after the warm-up. */
  public final void onRequest(RequestListener listener) {
    this.listener = listener;
  }

  protected final void report(long id, int label) {
    if (id >= warmupOption.getValue()) {
      unreported++;
      if (listener != null) {
        listener.hear(id, label);
      }
    }
  }

  /** Like MOA's own learners, leaves out the warm-up and clears on reading. */
  @Override
  public final int getLastLabelAcqReport() {
    int requests = unreported;
    unreported = 0;
    return requests;
  }

  @Override
  public final void resetLearningImpl() {
    unreported = 0;
    restart();
  }

  @Override
  public final boolean isRandomizable() {
    return true;
  }

  @Override
  protected final Measurement[] getModelMeasurementsImpl() {
    return new Measurement[] {new Measurement("drifts detected", drifts())};
  }

  @Override
  public final ImmutableCapabilities defineImmutableCapabilities() {
    return new ImmutableCapabilities(Capability.VIEW_STANDARD, Capability.VIEW_LITE);
  }
}
