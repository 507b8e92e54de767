package pyaclmoa.strategy;

import com.github.javacliparser.IntOption;
import pyaclmoa.engine.EngineClassifier;

/** The MOA options of a {@link BatchSelector}, with the ACLStream paper's defaults. */
public abstract class BatchClassifier extends EngineClassifier {
  private static final long serialVersionUID = 1L;

  public final IntOption batchSizeOption =
      new IntOption("batchSize", 's', "Rows in a batch.", 100, 1, BatchSelector.LARGEST_BATCH);

  protected BatchClassifier() {
    super("drift.DriftDetectionMethodClassifier");
  }
}
