package pyaclmoa.engine;

import java.io.Serializable;

/** Says how much a row's label is worth. A {@link Selector} decides what to spend on that. */
public interface Utility extends Serializable {
  /** How a round's labels are best shared among its rows. */
  enum Sharing {
    /** Worthy rows teach alike, so the labels are spread along the round. */
    SPREAD,
    /** Each row is worth its label whatever the others are, so the worthiest are taken. */
    BEST,
    /** Worth tells nothing yet, so every kind of row is tried. */
    BY_CLUSTER
  }

  /** A worth above 0, on any scale. */
  double worth(double[] probabilities);

  default Sharing sharing() {
    return Sharing.SPREAD;
  }
}
