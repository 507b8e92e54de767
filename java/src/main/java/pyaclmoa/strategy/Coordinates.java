package pyaclmoa.strategy;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import pyaclmoa.engine.Tail;
import pyaclmoa.engine.Vectors;

/**
 * Places a batch in Euclidean space. Numbers are scaled to the batch's range, two different
 * categories lie 1 apart, a missing value takes the batch's mean, and constant columns drop out.
 */
public final class Coordinates {
  private static final int TAIL_AXES = 128;

  private Coordinates() {}

  /** One array for each axis, holding every row's place on it. */
  public static double[][] of(List<Instance> rows) {
    Instance first = rows.getFirst();
    int width = first.dataset().numAttributes();
    List<double[]> axes = new ArrayList<>();
    if (first.numAttributes() > width) {
      axes.addAll(projections(rows, width));
    }
    for (int column = 0; column < width; column++) {
      if (column == first.classIndex()) {
        continue;
      }
      double[] values = new double[rows.size()];
      double low = Double.POSITIVE_INFINITY;
      double high = Double.NEGATIVE_INFINITY;
      for (int row = 0; row < values.length; row++) {
        double value = rows.get(row).value(column);
        values[row] = value;
        low = value < low ? value : low;
        high = value > high ? value : high;
      }
      if (low < high && first.attribute(column).isNominal()) {
        axes.addAll(indicators(values));
      } else if (low < high) {
        for (int row = 0; row < values.length; row++) {
          values[row] = (values[row] - low) / (high - low);
        }
        axes.add(values);
      }
    }
    axes.forEach(Coordinates::fillGaps);
    return axes.toArray(double[][]::new);
  }

  /** The rows' embeddings, or else their tails, hashed to a few axes and scaled to length 1. */
  private static List<double[]> projections(List<Instance> rows, int width) {
    double[][] axes = new double[TAIL_AXES][rows.size()];
    for (int row = 0; row < rows.size(); row++) {
      Tail tail = new Tail(rows.get(row).toDoubleArray(), width);
      double[] point = new double[TAIL_AXES];
      for (int i = tail.embedded() > 0 ? tail.size() - tail.embedded() : 0; i < tail.size(); i++) {
        int hash = tail.index(i) * 0x9e3779b1;
        double value = Double.isNaN(tail.value(i)) ? 0 : tail.value(i);
        point[(hash >>> 16) % TAIL_AXES] += hash < 0 ? -value : value;
      }
      double length = Math.sqrt(Vectors.dot(point, point));
      for (int axis = 0; length > 0 && axis < TAIL_AXES; axis++) {
        axes[axis][row] = point[axis] / length;
      }
    }
    return List.of(axes);
  }

  /** An axis for each category, in order of arrival; two categories share a single one. */
  private static List<double[]> indicators(double[] codes) {
    Map<Integer, Integer> places = new HashMap<>();
    for (double code : codes) {
      if (!Double.isNaN(code)) {
        places.putIfAbsent((int) code, places.size());
      }
    }
    double[][] axes = new double[places.size()][codes.length];
    double height = axes.length == 2 ? 1 : Math.sqrt(0.5);
    for (int row = 0; row < codes.length; row++) {
      if (Double.isNaN(codes[row])) {
        for (double[] axis : axes) {
          axis[row] = Double.NaN;
        }
      } else {
        axes[places.get((int) codes[row])][row] = height;
      }
    }
    return axes.length == 2 ? List.of(axes[0]) : List.of(axes);
  }

  private static void fillGaps(double[] axis) {
    double sum = 0;
    int present = 0;
    for (double value : axis) {
      if (!Double.isNaN(value)) {
        sum += value;
        present++;
      }
    }
    for (int row = 0; present < axis.length && row < axis.length; row++) {
      axis[row] = Double.isNaN(axis[row]) ? sum / present : axis[row];
    }
  }
}
