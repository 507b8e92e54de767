package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.SplittableRandom;

/** A model that votes in a {@link View}. Classes are numbered as {@link Classes} numbers them. */
interface Member extends Serializable {
  /** Adds its class probabilities, times the weight, to the votes. */
  void vote(double[] features, double[] votes, double weight);

  /** Learns memory's latest row. */
  void learn(double[] features, int label, SplittableRandom random);

  /** Goes over an old row again. A member that is regrown from memory has no need to. */
  default void rehearse(double[] features, int label) {}

  /** Hears its share of the view's vote, to which it may fit the time that it takes. */
  default void hearShare(double share) {}

  /**
   * Learns again from memory, after a round's last label.
   *
   * @param effort the work that it may do, in units of what one label pays for
   */
  default void revise(double effort, SplittableRandom random) {}
}
