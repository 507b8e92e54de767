package pyaclmoa.engine;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;

/** A hard cap on requests: never more than floor(fraction × rows), in exact decimal arithmetic. */
public final class Budget implements Serializable {
  private static final int DECIMALS = 18;
  private static final long ONE_LABEL = BigInteger.TEN.pow(DECIMALS).longValueExact();

  private final long earnedPerRow;
  private long wholeLabels;
  private long partOfLabel;

  public Budget(double fraction) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new IllegalArgumentException("The budget is " + fraction + ": give 0 to 1.");
    }
    earnedPerRow = BigDecimal.valueOf(fraction).movePointRight(DECIMALS).longValue();
  }

  /** Adds one row's share. */
  public void earn() {
    partOfLabel += earnedPerRow;
    if (partOfLabel >= ONE_LABEL) {
      partOfLabel -= ONE_LABEL;
      wholeLabels++;
    }
  }

  /** How many labels may be asked for now. */
  public long available() {
    return wholeLabels;
  }

  /** What has been earned toward the next label, in units of 10⁻¹⁸. */
  public long remainder() {
    return partOfLabel;
  }

  public void spend(long labels) {
    if (labels > wholeLabels) {
      throw new IllegalStateException(labels + " labels asked for, " + wholeLabels + " available");
    }
    wholeLabels -= labels;
  }

  public void restore(long available, long remainder) {
    wholeLabels = available;
    partOfLabel = remainder;
  }
}
