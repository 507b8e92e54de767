package pyaclmoa.engine;

import java.io.Serializable;

/**
 * A row whose label is wanted.
 *
 * @param chance the probability that it had of being asked for, or {@link #NO_CHANCE}
 */
public record Request(Row row, double chance) implements Serializable {
  /** Stands for the chance of a row that was not drawn at random. */
  public static final double NO_CHANCE = Double.NaN;
}
