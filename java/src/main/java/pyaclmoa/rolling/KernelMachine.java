package pyaclmoa.rolling;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import pyaclmoa.engine.Tail;

/**
 * A machine with a Gaussian kernel, for wide, dense rows such as embeddings. There the class shows
 * a little in every column, which defeats trees. It reads the row's embedding if it has one, and
 * otherwise its numbers.
 *
 * <p>Each example has a slot. Arrays run over the slots, so that every inner loop vectorises.
 */
final class KernelMachine extends MarginMachine<KernelMachine.Point> {
  /** With fewer numbers than this, the other members do as well in less time. */
  static final int FEWEST_NUMBERS = 192;

  /** Two rows that lie an average distance apart have a kernel of exp(-this). */
  private static final double FALL = 2;

  private static final int REFITS_PER_LABEL = 48;
  private static final int MOST_EXAMPLES = 2048;
  private static final int MOST_CELLS = 1 << 22;
  private static final double AMPLE_LEAD = 0.8;
  private static final double MOST_DEVIATIONS = 4;

  static final class Point extends Example {
    double[] numbers;
    int slot;
  }

  private final int width;
  private final int[] columns;
  private final int capacity;
  private final double[] means;
  private final double[] scales;
  private final float[][] axes;
  private final float[] squares;
  private final float[][] kernels;
  private final Deque<Integer> freeSlots = new ArrayDeque<>();
  private float[][] scoresBySlot = {};
  private double unit;
  private int slots;

  /** Reads these columns, or else an embedding with that many numbers. */
  KernelMachine(int width, int[] columns, int embedded) {
    super(Double.POSITIVE_INFINITY, REFITS_PER_LABEL);
    this.width = width;
    this.columns = embedded > 0 ? new int[0] : columns;
    int size = embedded > 0 ? embedded : columns.length;
    capacity = Math.clamp(MOST_CELLS / size, 2, MOST_EXAMPLES);
    means = new double[size];
    scales = new double[size];
    axes = new float[size][capacity];
    squares = new float[capacity];
    kernels = new float[capacity][];
  }

  @Override
  Scores score(double[] features) {
    return new Scores(sum(kernelsTo(scaled(numbersOf(features)))), 1);
  }

  @Override
  Scores score(Point point) {
    float[] scores = new float[classes()];
    for (int c = 0; c < scores.length; c++) {
      scores[c] = scoresBySlot[c][point.slot];
    }
    return new Scores(scores, 1);
  }

  @Override
  Point admit(double[] features) {
    for (int c = scoresBySlot.length; c < classes(); c++) {
      scoresBySlot = Arrays.copyOf(scoresBySlot, c + 1);
      scoresBySlot[c] = new float[capacity];
    }
    long labels = labels();
    // The scale settles while labels are few, and then follows a drift from time to time.
    if (labels > 1
        && (labels < capacity / 2 ? Long.bitCount(labels) == 1 : labels % (2 * capacity) == 0)) {
      rescale();
    }
    Point point = new Point();
    point.numbers = numbersOf(features);
    point.slot = freeSlots.isEmpty() ? slots++ : freeSlots.pop();
    place(point);
    rescore(point);
    return point;
  }

  @Override
  void shift(Point point, int label, float change) {
    addScaled(scoresBySlot[label], change, kernels[point.slot], slots);
  }

  @Override
  void release(Point point) {
    freeSlots.push(point.slot);
  }

  @Override
  boolean isFull() {
    return examples.size() == capacity;
  }

  /** Every example slows every vote, and one that is nearly past the margin teaches little. */
  @Override
  boolean isNeedless(double lead) {
    return lead > AMPLE_LEAD;
  }

  private void rescale() {
    int varying = 0;
    for (int axis = 0; axis < means.length; axis++) {
      double count = 0, mean = 0, spread = 0;
      for (Point point : examples) {
        if (point.numbers[axis] != Memory.MISSING) {
          double gap = point.numbers[axis] - mean;
          mean += gap / ++count;
          spread += gap * (point.numbers[axis] - mean);
        }
      }
      means[axis] = mean;
      scales[axis] = spread > 0 ? Math.sqrt(count / spread) : 0;
      varying += spread > 0 ? 1 : 0;
    }
    unit = Math.sqrt(FALL / (2 * Math.max(1, varying)));
    examples.forEach(this::place);
    examples.forEach(this::rescore);
  }

  /** Puts a point in its slot, with its kernels to every other. */
  private void place(Point point) {
    float[] position = scaled(point.numbers);
    squares[point.slot] = 0;
    for (int axis = 0; axis < axes.length; axis++) {
      axes[axis][point.slot] = position[axis];
      squares[point.slot] += position[axis] * position[axis];
    }
    kernels[point.slot] = kernelsTo(position);
    for (int slot = 0; slot < slots; slot++) {
      kernels[slot][point.slot] = kernels[point.slot][slot];
    }
  }

  private void rescore(Point point) {
    float[] scores = sum(kernels[point.slot]);
    for (int c = 0; c < scores.length; c++) {
      scoresBySlot[c][point.slot] = scores[c];
    }
  }

  private float[] kernelsTo(float[] position) {
    float[] values = new float[capacity];
    float own = 0;
    for (int axis = 0; axis < axes.length; axis++) {
      if (position[axis] != 0) {
        addScaled(values, position[axis], axes[axis], slots);
        own += position[axis] * position[axis];
      }
    }
    for (int slot = 0; slot < slots; slot++) {
      values[slot] = (float) Math.exp(2 * values[slot] - own - squares[slot]);
    }
    return values;
  }

  private float[] sum(float[] kernelsBySlot) {
    float[] scores = new float[classes()];
    for (Point point : examples) {
      addScaled(scores, kernelsBySlot[point.slot], point.weights, point.weights.length);
    }
    return scores;
  }

  /** A missing value counts as the mean. */
  private float[] scaled(double[] numbers) {
    float[] position = new float[numbers.length];
    for (int axis = 0; axis < position.length; axis++) {
      double value = numbers[axis];
      double deviations = value == Memory.MISSING ? 0 : (value - means[axis]) * scales[axis];
      // Moving an axis changes no distance. Where 0 is a usual value it stays 0, and costs nothing.
      double zero = -means[axis] * scales[axis];
      double limited = Math.clamp(deviations, -MOST_DEVIATIONS, MOST_DEVIATIONS);
      position[axis] = (float) (unit * (Math.abs(zero) < 1 ? limited - zero : limited));
    }
    return position;
  }

  private double[] numbersOf(double[] features) {
    if (columns.length == 0) {
      return Arrays.copyOf(new Tail(features, width).embedding(), means.length);
    }
    return Arrays.stream(columns).mapToDouble(column -> features[column]).toArray();
  }
}
