package pyaclmoa.rolling;

import java.util.SplittableRandom;
import pyaclmoa.rolling.Tree.Leaf;

/**
 * Grows one randomised tree down to pure leaves. A node's rows are kept sorted by class, so that
 * scoring a split is a plain sum over each class's run.
 */
final class Grower {
  private static final int MOST_CANDIDATES = 28;

  /** A larger node scores its splits on a sample of its rows. */
  private static final int ROWS_SCORED = 100;

  private static final int DEEPEST = 200;

  private final Memory memory;
  private final SplittableRandom random;
  private final int candidates;
  private final int[] rows;
  private final int[] spare;
  private final int[] runStarts;
  private int runs;

  /** Takes rows of the memory, sorted by class. */
  Grower(Memory memory, int[] rows, SplittableRandom random) {
    this.memory = memory;
    this.rows = rows;
    this.random = random;
    candidates = Math.min(MOST_CANDIDATES, 2 + (int) (3 * Math.sqrt(memory.width())));
    spare = new int[rows.length];
    runStarts = new int[memory.classes() + 1];
  }

  /** Replaces all the tree's nodes. */
  void grow(Tree tree) {
    tree.clear();
    grow(tree, 0, 0, rows.length, 0);
  }

  private void grow(Tree tree, int node, int from, int to, int depth) {
    findRuns(from, to);
    Split split = runs > 1 && depth < DEEPEST ? bestSplit(from, to) : Split.NONE;
    if (split == Split.NONE) {
      tree.setLeaf(node, leaf());
    } else {
      int middle = partition(from, to, split);
      int inside = tree.branch(node, split);
      grow(tree, inside, from, middle, depth + 1);
      grow(tree, inside + Tree.NODE, middle, to, depth + 1);
    }
  }

  private void findRuns(int from, int to) {
    runs = 0;
    int last = memory.label(rows[to - 1]);
    for (int i = from, label = -1; label != last; i++) {
      if (memory.label(rows[i]) != label) {
        label = memory.label(rows[i]);
        runStarts[runs++] = i;
      }
    }
    runStarts[runs] = to;
  }

  private int runLength(int run) {
    return runStarts[run + 1] - runStarts[run];
  }

  /** The purest of several random splits, each between two rows of different classes. */
  private Split bestSplit(int from, int to) {
    Split best = Split.NONE;
    double bestPurity = 0;
    int size = to - from;
    for (int tries = Math.min(candidates, 2 * size - 3); tries > 0; tries--) {
      int first = from + Split.below(size, random);
      int run = 0;
      while (runStarts[run + 1] <= first) {
        run++;
      }
      int second = from + Split.below(size - runLength(run), random);
      second += second < runStarts[run] ? 0 : runLength(run);
      Split split = Split.between(memory, rows[first], rows[second], random);
      double purity = split == Split.NONE ? 0 : purity(split, 1 + size / ROWS_SCORED);
      if (purity > bestPurity) {
        best = split;
        bestPurity = purity;
      }
      if (purity == 1) {
        break;
      }
    }
    return best;
  }

  /** One less the Gini impurity after the split, over every {@code stride}th row of each class. */
  private double purity(Split split, int stride) {
    double[] cells = memory.cells();
    int size = 0;
    int outside = 0;
    long squaresInside = 0;
    long squaresOutside = 0;
    for (int run = 0; run < runs; run++) {
      int scored = 0;
      int count = 0;
      for (int i = runStarts[run], end = runStarts[run + 1]; i < end; i += stride, scored++) {
        count += split.side(cells[rows[i] + split.column()]);
      }
      size += scored;
      outside += count;
      squaresOutside += (long) count * count;
      squaresInside += (long) (scored - count) * (scored - count);
    }
    return ((double) squaresOutside / Math.max(1, outside)
            + (double) squaresInside / Math.max(1, size - outside))
        / size;
  }

  /** Moves the rows inside the split to the front, keeping order; returns where the rest start. */
  private int partition(int from, int to, Split split) {
    double[] cells = memory.cells();
    int outside = 0;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      rows[i - outside] = row;
      spare[outside] = row;
      outside += split.side(cells[row + split.column()]);
    }
    System.arraycopy(spare, 0, rows, to - outside, outside);
    return to - outside;
  }

  /** A leaf for the node's two commonest classes. */
  private Leaf leaf() {
    int first = longestRunExcept(-1);
    int example = rows[runStarts[first]];
    if (runs == 1) {
      return new Leaf(example, memory.label(example));
    }
    int second = longestRunExcept(first);
    double share = (double) runLength(second) / (runLength(first) + runLength(second));
    return new Leaf(example, memory.label(example), memory.label(rows[runStarts[second]]), share);
  }

  private int longestRunExcept(int excluded) {
    int longest = -1;
    for (int run = 0; run < runs; run++) {
      if (run != excluded && (longest < 0 || runLength(run) > runLength(longest))) {
        longest = run;
      }
    }
    return longest;
  }
}
