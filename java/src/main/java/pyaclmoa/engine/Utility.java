package pyaclmoa.engine;

import java.io.Serializable;

/** Says how much a row's label is worth. A {@link Selector} decides what to spend on that. */
public interface Utility extends Serializable {
  /** A worth above 0, on any scale. */
  double worth(double[] probabilities);
}
