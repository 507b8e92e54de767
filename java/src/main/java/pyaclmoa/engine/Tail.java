package pyaclmoa.engine;

import java.util.Arrays;

/**
 * What a row holds beyond its header's columns: pairs of an index and a value, by rising index, so
 * that text and sparse columns cost only what is not zero. The pieces of a text come first, then
 * sparse columns, then every number of an embedding. Only {@code rolling} is given such rows.
 *
 * @param row the header's columns, then the number of pairs, then the pairs
 * @param start where the header's columns end
 */
public record Tail(double[] row, int start) {
  public static final int FIRST_SPARSE_COLUMN = 1 << 18;
  public static final int FIRST_EMBEDDED = FIRST_SPARSE_COLUMN + (1 << 20);

  /** A row with a tail of sparse columns, given as pairs of a place among those and a value. */
  public static double[] ofSparseColumns(double[] columns, double[] pairs) {
    double[] row = Arrays.copyOf(columns, columns.length + 1 + pairs.length);
    row[columns.length] = pairs.length / 2;
    for (int i = 0; i < pairs.length; i++) {
      row[columns.length + 1 + i] = pairs[i] + (i % 2 == 0 ? FIRST_SPARSE_COLUMN : 0);
    }
    return row;
  }

  /** Whether the row has a tail, if only an empty one. All the rows of a stream agree in this. */
  public boolean exists() {
    return row.length > start;
  }

  public int size() {
    return exists() ? (int) row[start] : 0;
  }

  public int index(int pair) {
    return (int) row[start + 1 + 2 * pair];
  }

  public double value(int pair) {
    return row[start + 2 + 2 * pair];
  }

  /** The number of pairs that are the embedding, which is 0 if the row has none. */
  public int embedded() {
    return size() == 0 ? 0 : Math.max(0, index(size() - 1) + 1 - FIRST_EMBEDDED);
  }

  public double[] embedding() {
    double[] embedding = new double[embedded()];
    for (int i = 0; i < embedding.length; i++) {
      embedding[i] = value(size() - embedding.length + i);
    }
    return embedding;
  }
}
