package moa.classifiers.meta;

import com.github.javacliparser.FlagOption;
import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import moa.capabilities.Capability;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.MultiClassClassifier;
import moa.core.Measurement;
import moa.core.StringUtils;
import pyaclmoa.engine.Answer;
import pyaclmoa.engine.Learner;
import pyaclmoa.engine.MoaLearner;
import pyaclmoa.engine.Request;
import pyaclmoa.engine.Row;
import pyaclmoa.rolling.Design;
import pyaclmoa.rolling.Design.Part;
import pyaclmoa.rolling.Ensemble;

/**
 * {@link Ensemble} as an ordinary MOA classifier. Every row counts once, whatever its weight. Our
 * strategies and our task show it every row; elsewhere its stream is the rows that it is taught.
 */
public class RollingEnsemble extends AbstractClassifier
    implements MultiClassClassifier, MoaLearner.Wrapper {
  private static final long serialVersionUID = 1L;

  public final IntOption forestsOption =
      new IntOption("forests", 'f', "Forests, their spans in geometric steps.", 4, 1, 16);

  public final IntOption treesOption =
      new IntOption("trees", 't', "The most trees in a forest.", 24, 1, 1000);

  public final IntOption shortestSpanOption =
      new IntOption("shortestSpan", 's', "Labels that the first forest spans.", 16, 1, 100_000);

  public final IntOption longestSpanOption =
      new IntOption("longestSpan", 'l', "Labels that the last forest spans.", 8192, 1, 100_000);

  public final FlagOption frozenLeavesOption =
      new FlagOption("frozenLeaves", 'z', "Trees learn only when they are regrown.");

  public final FlagOption noLinearOption =
      new FlagOption("noLinear", 'o', "Leave out the linear models.");

  public final FlagOption noBayesOption = new FlagOption("noBayes", 'n', "Leave out Naive Bayes.");

  public final FlagOption noOrderOption =
      new FlagOption("noOrder", 'u', "Take each row by itself: the same as -v -m.");

  public final FlagOption noSecondViewOption =
      new FlagOption("noSecondView", 'v', "Leave out the view of each row's surroundings.");

  public final FlagOption noHmmOption =
      new FlagOption("noHmm", 'm', "Leave out the HMM over the rows.");

  public final FlagOption noExtraRegrowthOption =
      new FlagOption("noExtraRegrowth", 'g', "Regrow no more after a round than label by label.");

  private Ensemble ensemble;
  private long rowsTaught;

  @Override
  public String getPurposeString() {
    return "Learns from few labels by keeping them: regrown forests with memories from short to"
        + " long, blended with drifting linear models and Naive Bayes, under an HMM over the rows.";
  }

  @Override
  public void resetLearningImpl() {
    ensemble = new Ensemble(design(), randomSeed);
    rowsTaught = 0;
  }

  @Override
  public Learner learner() {
    return ensemble;
  }

  @Override
  public double[] getVotesForInstance(Instance instance) {
    return ensemble.forecast(rowsTaught, instance).votes();
  }

  @Override
  public void trainOnInstanceImpl(Instance instance) {
    Row row = ensemble.meet(rowsTaught++, instance, false);
    ensemble.learn(List.of(new Answer(new Request(row, 1), false, (int) instance.classValue())));
  }

  private Design design() {
    double longest = longestSpanOption.getValue();
    double ratio = shortestSpanOption.getValue() / longest;
    double[] spans = new double[forestsOption.getValue()];
    Arrays.setAll(spans, i -> longest * Math.pow(ratio, i / Math.max(1.0, spans.length - 1)));
    Set<Part> leftOut = EnumSet.allOf(Part.class);
    leftOut.removeIf(part -> !isLeftOut(part));
    return new Design(spans, treesOption.getValue(), leftOut);
  }

  private boolean isLeftOut(Part part) {
    return switch (part) {
      case LEARNING_LEAVES -> frozenLeavesOption.isSet();
      case EXTRA_REGROWTH -> noExtraRegrowthOption.isSet();
      case LINEAR_MODELS -> noLinearOption.isSet();
      case NAIVE_BAYES -> noBayesOption.isSet();
      case SECOND_VIEW -> noOrderOption.isSet() || noSecondViewOption.isSet();
      case HMM -> noOrderOption.isSet() || noHmmOption.isSet();
    };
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
