package moa.classifiers.meta;

import com.github.javacliparser.FlagOption;
import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import java.util.Arrays;
import java.util.List;
import moa.capabilities.Capability;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.MultiClassClassifier;
import moa.core.Measurement;
import moa.core.StringUtils;
import pyaclmoa.engine.Answer;
import pyaclmoa.engine.Learner;
import pyaclmoa.rolling.Ensemble;

/** {@link Ensemble} as an ordinary MOA classifier. Every row counts once, whatever its weight. */
public class RollingEnsemble extends AbstractClassifier implements MultiClassClassifier, Learner {
  private static final long serialVersionUID = 1L;

  public final IntOption forestsOption =
      new IntOption("forests", 'f', "Forests, their spans in geometric steps.", 4, 1, 16);

  public final IntOption treesOption =
      new IntOption(
          "trees", 't', "Trees in each forest, rounded up to a multiple of 4.", 12, 1, 1000);

  public final IntOption shortestSpanOption =
      new IntOption("shortestSpan", 's', "Labels that the first forest spans.", 16, 1, 100_000);

  public final IntOption longestSpanOption =
      new IntOption("longestSpan", 'l', "Labels that the last forest spans.", 2048, 1, 100_000);

  public final FlagOption frozenLeavesOption =
      new FlagOption("frozenLeaves", 'z', "Trees learn only when they are regrown.");

  public final FlagOption noLinearOption =
      new FlagOption("noLinear", 'o', "Leave out the linear models.");

  public final FlagOption noBayesOption = new FlagOption("noBayes", 'n', "Leave out Naive Bayes.");

  private Ensemble ensemble;
  private int classes;
  private long drifts;

  @Override
  public String getPurposeString() {
    return "Learns from few labels by keeping them: regrown forests with memories from short to"
        + " long, blended with drifting linear models and Naive Bayes.";
  }

  @Override
  public void resetLearningImpl() {
    ensemble = null;
    classes = 0;
    drifts = 0;
  }

  @Override
  public double[] getVotesForInstance(Instance instance) {
    double[] votes = new double[classes];
    if (ensemble != null) {
      ensemble.vote(features(instance), votes);
    }
    return votes;
  }

  @Override
  public void trainOnInstanceImpl(Instance instance) {
    if (ensemble == null) {
      boolean[] nominal = new boolean[instance.numAttributes() - 1];
      for (int i = 0; i < nominal.length; i++) {
        nominal[i] = instance.attribute(modelAttIndexToInstanceAttIndex(i, instance)).isNominal();
      }
      ensemble = new Ensemble(nominal, design(), randomSeed);
    }
    int label = (int) instance.classValue();
    classes = Math.max(classes, label + 1);
    drifts += ensemble.learn(features(instance), label) ? 1 : 0;
  }

  @Override
  public double[] votes(Instance row) {
    return getVotesForInstance(row);
  }

  @Override
  public void learn(List<Answer> round) {
    round.forEach(answer -> trainOnInstance(answer.labelled()));
  }

  @Override
  public long drifts() {
    return drifts;
  }

  private Ensemble.Design design() {
    double longest = longestSpanOption.getValue();
    double ratio = shortestSpanOption.getValue() / longest;
    double[] spans = new double[forestsOption.getValue()];
    Arrays.setAll(spans, i -> longest * Math.pow(ratio, i / Math.max(1.0, spans.length - 1)));
    return new Ensemble.Design(
        spans,
        treesOption.getValue(),
        !frozenLeavesOption.isSet(),
        !noLinearOption.isSet(),
        !noBayesOption.isSet());
  }

  private static double[] features(Instance instance) {
    double[] values = instance.toDoubleArray();
    int target = instance.classIndex();
    double[] features = Arrays.copyOf(values, values.length - 1);
    System.arraycopy(values, target + 1, features, target, features.length - target);
    return features;
  }

  @Override
  public boolean isRandomizable() {
    return true;
  }

  @Override
  protected Measurement[] getModelMeasurementsImpl() {
    return new Measurement[0];
  }

  @Override
  public void getModelDescription(StringBuilder out, int indent) {
    StringUtils.appendIndented(out, indent, getPurposeString());
  }

  @Override
  public ImmutableCapabilities defineImmutableCapabilities() {
    return new ImmutableCapabilities(Capability.VIEW_STANDARD, Capability.VIEW_LITE);
  }
}
