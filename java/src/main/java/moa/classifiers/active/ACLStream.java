package moa.classifiers.active;

import com.github.javacliparser.IntOption;
import pyaclmoa.engine.Selector;
import pyaclmoa.engine.Utility;
import pyaclmoa.strategy.BatchClassifier;
import pyaclmoa.strategy.BatchSelector;
import pyaclmoa.strategy.ClusterChoice;

/** ACLStream with its paper's defaults. The method itself is {@link ClusterChoice}. */
public class ACLStream extends BatchClassifier {
  private static final long serialVersionUID = 1L;

  public final IntOption clustersOption =
      new IntOption(
          "clusters", 'k', "K-means clusters in a batch.", 5, 1, BatchSelector.LARGEST_BATCH);

  @Override
  public String getPurposeString() {
    return "Clusters each batch and labels the doubtful, central rows of its most mixed clusters"
        + " (Ienco, Bifet, Zliobaite and Pfahringer, 2013).";
  }

  @Override
  protected Selector newSelector(Utility utility) {
    return new ClusterChoice(batchSizeOption.getValue(), clustersOption.getValue(), randomSeed);
  }
}
