package moa.classifiers.active;

import pyaclmoa.engine.Selector;
import pyaclmoa.engine.Utility;
import pyaclmoa.strategy.BatchClassifier;
import pyaclmoa.strategy.RandomChoice;

/** The control for ACLStream. The method itself is {@link RandomChoice}. */
public class ALBatchRandom extends BatchClassifier {
  private static final long serialVersionUID = 1L;

  @Override
  public String getPurposeString() {
    return "Labels a random part of each batch. With budget 1 and batches of 1 it labels all rows.";
  }

  @Override
  protected Selector newSelector(Utility utility) {
    return new RandomChoice(batchSizeOption.getValue(), randomSeed);
  }
}
