package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;

/**
 * What an {@link Ensemble} is made of.
 *
 * @param spans the labels that each forest remembers
 * @param trees the most trees in a forest
 */
public record Design(double[] spans, int trees, Set<Part> leftOut) implements Serializable {
  /** The parts that can be left out. */
  public enum Part {
    LEARNING_LEAVES,
    EXTRA_REGROWTH,
    LINEAR_MODELS,
    NAIVE_BAYES,
    SECOND_VIEW,
    HMM
  }

  boolean has(Part part) {
    return !leftOut.contains(part);
  }

  Design without(Part part) {
    Set<Part> fewer = EnumSet.of(part);
    fewer.addAll(leftOut);
    return new Design(spans, trees, fewer);
  }

  boolean usesOrder() {
    return has(Part.SECOND_VIEW) || has(Part.HMM);
  }
}
