package pyaclmoa.engine;

import java.util.List;

/** Says how much a row's label is worth. A {@link Selector} decides what to spend on that. */
public interface Utility extends Resumable {
  /** How a round's labels are best shared among its rows. */
  enum Sharing {
    /** Worthy rows teach alike, so the labels are spread along the round. */
    SPREAD,
    /** Each row is worth its label whatever the others are, so the worthiest are taken. */
    BEST,
    /** Worth tells nothing yet, so every kind of row is tried. */
    BY_CLUSTER
  }

  /** A worth above 0, on any scale, for each row of a round. */
  double[] worths(List<Row> rows);

  default Sharing sharing() {
    return Sharing.SPREAD;
  }
}
