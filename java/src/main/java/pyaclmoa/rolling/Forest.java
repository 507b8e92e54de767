package pyaclmoa.rolling;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Trees that remember about {@code span} labels. Each learns every label, and in turn makes way for
 * a new one. The smaller a forest's share of the vote, the fewer trees it keeps and regrows.
 */
final class Forest implements Member {
  /** The rows of regrowth that one label buys a forest with all its trees. */
  private static final double ROWS_PER_LABEL = 16;

  /** What growing a tree costs apart from its rows, in rows. */
  private static final int OVERHEAD = 8;

  private static final int FEWEST_TREES = 4;

  private final Memory memory;
  private final double span;
  private final boolean leavesLearn;

  /** Newest first. Those from {@code size} on are spare. */
  private final Tree[] trees;

  private final int[] nodes;
  private int size;
  private int wanted;
  private double credit;

  Forest(Memory memory, double span, int mostTrees, boolean leavesLearn) {
    this.memory = memory;
    this.leavesLearn = leavesLearn;
    this.span = span;
    trees = new Tree[mostTrees];
    Arrays.setAll(trees, tree -> new Tree());
    nodes = new int[mostTrees];
    wanted = mostTrees;
  }

  @Override
  public void vote(double[] features, double[] votes, double weight) {
    int asked = Math.min(size, wanted);
    findLeaves(features, asked);
    for (int tree = 0; tree < asked; tree++) {
      trees[tree].leaf(nodes[tree]).vote(votes, weight / asked);
    }
  }

  @Override
  public void learn(double[] features, int label, SplittableRandom random) {
    if (leavesLearn) {
      findLeaves(features, size);
      for (int tree = 0; tree < size; tree++) {
        trees[tree].learn(nodes[tree], memory, random);
      }
    }
  }

  @Override
  public void hearShare(double share) {
    int earned = (int) Math.ceil(Math.sqrt(share) * trees.length);
    wanted = Math.min(trees.length, Math.max(FEWEST_TREES, earned));
  }

  /** A tree is grown on credit, so that large trees are regrown less often. */
  @Override
  public void revise(double effort, SplittableRandom random) {
    credit += ROWS_PER_LABEL * effort * wanted / trees.length;
    for (int grown = 0; credit > 0 && grown < wanted; grown++) {
      size += Integer.signum(wanted - size);
      Tree tree = trees[size - 1];
      System.arraycopy(trees, 0, trees, 1, size - 1);
      trees[0] = tree;
      int[] rows = memory.sample(span, random);
      new Grower(memory, rows, random).grow(tree);
      credit -= OVERHEAD + rows.length;
    }
    credit = Math.min(credit, 0);
  }

  /** Descends the first trees in step, so that their waits for memory overlap. */
  private void findLeaves(double[] features, int count) {
    Arrays.fill(nodes, 0, count, 0);
    for (int moved = 1; moved != 0; ) {
      moved = 0;
      for (int tree = 0; tree < count; tree++) {
        int next = trees[tree].step(nodes[tree], features);
        moved |= next ^ nodes[tree];
        nodes[tree] = next;
      }
    }
  }
}
