package pyaclmoa.engine;

import java.util.Optional;

/** The parts of a run that are written in Python. Each replaces the one that the options name. */
public record Guests(
    Optional<Learner> learner, Optional<Utility> utility, Optional<Selector> selector) {
  public static final Guests NONE =
      new Guests(Optional.empty(), Optional.empty(), Optional.empty());

  public Guests withLearner(Learner guest) {
    return new Guests(Optional.of(guest), utility, selector);
  }

  public Guests withUtility(Utility guest) {
    return new Guests(learner, Optional.of(guest), selector);
  }

  public Guests withSelector(Selector guest) {
    return new Guests(learner, utility, Optional.of(guest));
  }
}
