package pyaclmoa.engine;

import java.util.Arrays;

/** Arithmetic on arrays. */
public final class Vectors {
  private Vectors() {}

  /** Over the first array's length, in four sums that the processor can run side by side. */
  public static double dot(double[] first, double[] second) {
    double a = 0, b = 0, c = 0, d = 0;
    int i = 0;
    for (; i + 3 < first.length; i += 4) {
      a += first[i] * second[i];
      b += first[i + 1] * second[i + 1];
      c += first[i + 2] * second[i + 2];
      d += first[i + 3] * second[i + 3];
    }
    for (; i < first.length; i++) {
      a += first[i] * second[i];
    }
    return a + b + (c + d);
  }

  public static void addScaled(double[] sum, double factor, double[] values) {
    for (int i = 0; i < values.length; i++) {
      sum[i] += factor * values[i];
    }
  }

  public static double sum(double[] numbers) {
    double sum = 0;
    for (double number : numbers) {
      sum += number;
    }
    return sum;
  }

  /** The place of the largest number; of several, the first. */
  public static int largest(double[] numbers) {
    int largest = 0;
    for (int i = 1; i < numbers.length; i++) {
      largest = numbers[i] > numbers[largest] ? i : largest;
    }
    return largest;
  }

  /** The arrays end to end. */
  public static double[] join(double[]... arrays) {
    int length = 0;
    for (double[] array : arrays) {
      length += array.length;
    }
    double[] joined = new double[length];
    int start = 0;
    for (double[] array : arrays) {
      System.arraycopy(array, 0, joined, start, array.length);
      start += array.length;
    }
    return joined;
  }

  /** Arrays of one length that lie end to end from {@code start} on. */
  public static double[][] split(double[] joined, int start, int arrays, int length) {
    double[][] table = new double[arrays][];
    for (int i = 0; i < arrays; i++, start += length) {
      table[i] = Arrays.copyOfRange(joined, start, start + length);
    }
    return table;
  }

  /** Scales the numbers to a sum of 1. */
  public static void normalise(double[] numbers) {
    double scale = 1 / sum(numbers);
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] *= scale;
    }
  }
}
