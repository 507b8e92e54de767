package pyaclmoa.rolling;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.Arrays;

/**
 * A MOA row as the members take it: its values without the class, and none of them NaN. Any tail
 * follows them.
 */
final class Features {
  /** Keeps differences and their squares finite. */
  private static final double LARGEST_VALUE = 1e150;

  private Features() {}

  static double[] of(Instance row) {
    double[] values = row.toDoubleArray();
    int target = row.classIndex();
    double[] features = Arrays.copyOf(values, values.length - 1);
    System.arraycopy(values, target + 1, features, target, features.length - target);
    for (int i = 0; i < features.length; i++) {
      double value = features[i] + 0.0; // Or -0.0 would compare below 0.
      if (!(Math.abs(value) < LARGEST_VALUE)) {
        value = Double.isNaN(value) ? Memory.MISSING : Math.copySign(LARGEST_VALUE, value);
      }
      features[i] = value;
    }
    return features;
  }

  /** Which of the features are categories. */
  static boolean[] nominal(Instance row) {
    boolean[] nominal = new boolean[row.dataset().numAttributes() - 1];
    for (int i = 0; i < nominal.length; i++) {
      nominal[i] = row.attribute(i < row.classIndex() ? i : i + 1).isNominal();
    }
    return nominal;
  }
}
