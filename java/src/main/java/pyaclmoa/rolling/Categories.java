package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Gives each taught category of each column an index of its own. */
final class Categories implements Serializable {
  private static final int UNTAUGHT = 0;

  private final int[] columns;
  private final int[][] indices;
  private int end;

  /** The indices start at {@code first}, which is at least 1. */
  Categories(boolean[] nominal, int first) {
    columns = IntStream.range(0, nominal.length).filter(i -> nominal[i]).toArray();
    indices = new int[columns.length][0];
    end = first;
  }

  /** One more than the highest index. */
  int end() {
    return end;
  }

  /** The indices of the row's categories, without the missing and the untaught. */
  int[] of(double[] features) {
    int[] found = new int[columns.length];
    int count = 0;
    for (int i = 0; i < columns.length; i++) {
      double code = features[columns[i]];
      if (code < indices[i].length && indices[i][(int) code] != UNTAUGHT) {
        found[count++] = indices[i][(int) code];
      }
    }
    return count < found.length ? Arrays.copyOf(found, count) : found;
  }

  void learn(double[] features) {
    for (int i = 0; i < columns.length; i++) {
      if (features[columns[i]] != Memory.MISSING) {
        int code = (int) features[columns[i]];
        if (code >= indices[i].length) {
          indices[i] = Arrays.copyOf(indices[i], 2 * code + 1);
        }
        if (indices[i][code] == UNTAUGHT) {
          indices[i][code] = end++;
        }
      }
    }
  }

  /** The table with a row for each class, and room in each for every index. */
  double[][] fit(double[][] table, int classes) {
    if (classes > table.length) {
      int known = table.length;
      table = Arrays.copyOf(table, classes);
      Arrays.fill(table, known, classes, new double[0]);
    }
    for (int c = 0; c < classes; c++) {
      table[c] = table[c].length < end ? Arrays.copyOf(table[c], 2 * end) : table[c];
    }
    return table;
  }
}
