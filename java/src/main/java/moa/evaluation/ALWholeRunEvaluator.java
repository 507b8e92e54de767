package moa.evaluation;

import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Prediction;
import java.util.ArrayList;
import java.util.List;
import moa.core.Example;
import moa.core.Measurement;
import moa.core.ObjectRepository;
import moa.options.AbstractOptionHandler;
import moa.tasks.TaskMonitor;
import pyaclmoa.engine.Decision;
import pyaclmoa.evaluation.Scores;

/** Shows {@link Scores} to MOA, under the names that its Active Learning tab looks for. */
public class ALWholeRunEvaluator extends AbstractOptionHandler
    implements ALClassificationPerformanceEvaluator {
  private static final long serialVersionUID = 1L;

  public final IntOption widthOption =
      new IntOption("width", 'w', "Rows behind the windowed accuracy.", 1000, 1, 100_000_000);

  private Scores scores;

  @Override
  public String getPurposeString() {
    return "Scores an active learner over the whole run and over a window, and counts its labels.";
  }

  public Scores scores() {
    return scores;
  }

  @Override
  protected void prepareForUseImpl(TaskMonitor monitor, ObjectRepository repository) {
    reset();
  }

  @Override
  public void reset() {
    scores = new Scores(widthOption.getValue());
  }

  @Override
  public void addResult(Example<Instance> example, double[] votes) {
    Instance row = example.getData();
    if (!row.classIsMissing()) {
      scores.add((int) row.classValue(), Decision.of(votes), row.numClasses());
    }
  }

  @Override
  public void addResult(Example<Instance> example, Prediction prediction) {
    addResult(example, prediction.getVotes());
  }

  @Override
  public void doLabelAcqReport(Example<Instance> example, int labels) {
    scores.addLabels(labels);
  }

  @Override
  public Measurement[] getPerformanceMeasurements() {
    List<Measurement> all = new ArrayList<>();
    all.add(new Measurement("classified instances", scores.rows()));
    all.add(percent("classifications correct", scores.accuracy()));
    all.add(percent("classifications correct in window", scores.windowAccuracy()));
    all.add(percent("Kappa Statistic", scores.kappa()));
    all.add(percent("Kappa Temporal Statistic", scores.kappaTemporal()));
    all.add(percent("Balanced accuracy", scores.balancedAccuracy()));
    all.add(percent("Kappa M Statistic", scores.kappaMajority()));
    all.add(percent("Macro F1", scores.macroF1()));
    all.add(percent("G-mean", scores.geometricMean()));
    addByClass("Recall", scores.recall(), all);
    addByClass("Precision", scores.precision(), all);
    addByClass("F1 Score", scores.f1(), all);
    all.add(new Measurement("Abs Number of Label Acquisitions", scores.labels()));
    all.add(new Measurement("Rel Number of Label Acquisitions", scores.labelRate()));
    return all.toArray(Measurement[]::new);
  }

  private static void addByClass(String name, double[] fractions, List<Measurement> all) {
    for (int c = 0; c < fractions.length; c++) {
      all.add(percent(name + " for class " + c, fractions[c]));
    }
  }

  private static Measurement percent(String name, double fraction) {
    return new Measurement(name + " (percent)", 100 * fraction);
  }

  @Override
  public void getDescription(StringBuilder out, int indent) {
    Measurement.getMeasurementsDescription(getPerformanceMeasurements(), out, indent);
  }
}
