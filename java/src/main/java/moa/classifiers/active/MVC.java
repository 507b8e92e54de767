package moa.classifiers.active;

import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.SamoaToWekaInstanceConverter;
import java.util.ArrayList;
import java.util.List;
import moa.core.StringUtils;
import pyaclmoa.engine.Budget;
import pyaclmoa.engine.BudgetedClassifier;
import pyaclmoa.engine.Seeds;
import pyaclmoa.mvc.VarianceEnsemble;
import pyaclmoa.mvc.VarianceEnsemble.Opinions;
import weka.core.DenseInstance;
import weka.core.Instances;

/** Feeds {@link VarianceEnsemble} with chunks, the warm-up being the first. */
public class MVC extends BudgetedClassifier {
  private static final long serialVersionUID = 1L;

  public final IntOption chunkSizeOption =
      new IntOption("chunkSize", 's', "Rows in a chunk.", 1000, 1, Integer.MAX_VALUE);

  public final IntOption ensembleSizeOption =
      new IntOption("ensembleSize", 'e', "How many of the latest trees vote.", 10, 1, 1000);

  private final List<Opinions> chunk = new ArrayList<>();
  private final List<Integer> labels = new ArrayList<>();
  private VarianceEnsemble ensemble;
  private Budget budget;
  private Instances header;
  private long firstId;
  private transient Instance lastInstance;
  private transient Opinions lastOpinions;

  @Override
  public String getPurposeString() {
    return "An ensemble of C4.5 trees that labels the rows on which its members vary most"
        + " (Zhu, Zhang, Lin and Shi, 2007).";
  }

  @Override
  protected void restart() {
    ensemble = new VarianceEnsemble(ensembleSizeOption.getValue());
    budget = new Budget(budgetOption.getValue());
    chunk.clear();
    labels.clear();
    header = null;
    firstId = 0;
    lastInstance = null;
  }

  @Override
  public double[] getVotesForInstance(Instance instance) {
    lastInstance = instance;
    lastOpinions = consult(instance);
    return ensemble.votes(lastOpinions);
  }

  @Override
  public void trainOnInstanceImpl(Instance instance) {
    chunk.add(instance == lastInstance ? lastOpinions : consult(instance));
    lastInstance = null;
    labels.add((int) instance.classValue());
    if (firstId < warmupOption.getValue()) {
      if (chunk.size() == warmupOption.getValue()) {
        closeChunk(chunk.size());
      }
    } else {
      budget.earn();
      if (chunk.size() == chunkSizeOption.getValue()) {
        int quota = (int) budget.available();
        budget.spend(quota);
        closeChunk(quota);
      }
    }
  }

  private void closeChunk(int quota) {
    if (quota > 0) {
      ensemble.learn(chunk, quota, this::ask, Seeds.forStep(randomSeed, firstId));
    }
    firstId += chunk.size();
    chunk.clear();
    labels.clear();
  }

  private int ask(int place) {
    report(firstId + place, labels.get(place));
    return labels.get(place);
  }

  private Opinions consult(Instance instance) {
    if (header == null) {
      header = new SamoaToWekaInstanceConverter().wekaInstancesInformation(instance.dataset());
      header.setClassIndex(instance.classIndex());
    }
    DenseInstance row = new DenseInstance(1, instance.toDoubleArray());
    row.setDataset(header);
    row.setClassMissing();
    return ensemble.consult(row);
  }

  @Override
  public long drifts() {
    return 0;
  }

  @Override
  public void getModelDescription(StringBuilder out, int indent) {
    StringUtils.appendIndented(out, indent, getPurposeString());
  }
}
