package moa.classifiers.active;

import pyaclmoa.engine.EngineClassifier;
import pyaclmoa.engine.Selector;
import pyaclmoa.engine.Utility;
import pyaclmoa.strategy.PacedChoice;

/** Row-by-row active learning. The method itself is {@link PacedChoice}. */
public class ALPaced extends EngineClassifier {
  private static final long serialVersionUID = 1L;

  public ALPaced() {
    super("meta.RollingEnsemble");
  }

  @Override
  public String getPurposeString() {
    return "Asks for doubtful rows as they arrive, at a pace that spends the budget evenly.";
  }

  @Override
  protected Selector newSelector(Utility utility) {
    return new PacedChoice(utility, budgetOption.getValue(), randomSeed);
  }
}
