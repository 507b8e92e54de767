package pyaclmoa.evaluation;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.List;
import java.util.Optional;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.Classifier;
import moa.classifiers.active.ALClassifier;
import moa.classifiers.active.ALRandom;
import moa.classifiers.active.ALUncertainty;
import moa.classifiers.functions.NoChange;
import moa.core.Measurement;
import moa.options.ClassOption;
import pyaclmoa.engine.Answer;
import pyaclmoa.engine.Learner;
import pyaclmoa.engine.MoaLearner;
import pyaclmoa.engine.Request;
import pyaclmoa.engine.Row;

/**
 * Stands in for the learner of one of MOA's own strategies, which would give it no seed and no
 * warm-up, and would show it the classes of rows that they do not ask for. It votes on, and learns,
 * the row that it last met.
 */
final class Pupil extends AbstractClassifier {
  private static final long serialVersionUID = 1L;

  private final Learner learner;
  private long rowsMet;
  private Row row;
  private boolean warmup;

  private Pupil(Learner learner) {
    this.learner = learner;
  }

  /** Prepares any strategy. If it is one of MOA's, a pupil takes the place of its learner. */
  static Optional<Pupil> placedIn(ALClassifier strategy, int seed, Optional<Learner> guest) {
    if (!(strategy instanceof ALUncertainty || strategy instanceof ALRandom)) {
      strategy.prepareForUse();
      return Optional.empty();
    }
    var option = (ClassOption) strategy.getOptions().getOption("baseLearner");
    var template = (Classifier) option.getPreMaterializedObject();
    Pupil pupil = new Pupil(guest.orElseGet(() -> MoaLearner.like(template, seed).forEngine()));
    // They copy their learner by serialising it, which not every learner survives.
    option.setCurrentObject(new NoChange());
    strategy.prepareForUse();
    strategy.resetLearning();
    option.setCurrentObject(template);
    if (strategy instanceof ALUncertainty uncertainty) {
      uncertainty.numInstancesInitOption.setValue(0);
      uncertainty.classifier = pupil;
    } else {
      ((ALRandom) strategy).classifier = pupil;
    }
    return Optional.of(pupil);
  }

  void meet(Instance instance, boolean warmup) {
    row = learner.meet(rowsMet++, instance, warmup);
    this.warmup = warmup;
  }

  long drifts() {
    return learner.drifts();
  }

  @Override
  public double[] getVotesForInstance(Instance instance) {
    return row.probabilities();
  }

  @Override
  public void trainOnInstanceImpl(Instance instance) {
    Request request = new Request(row, Request.NO_CHANCE);
    learner.learn(List.of(new Answer(request, warmup, (int) instance.classValue())));
  }

  @Override
  public void resetLearningImpl() {} // MOA's strategies make a new learner when they are reset.

  @Override
  public boolean isRandomizable() {
    return false;
  }

  @Override
  protected Measurement[] getModelMeasurementsImpl() {
    return new Measurement[0];
  }

  @Override
  public void getModelDescription(StringBuilder out, int indent) {}
}
