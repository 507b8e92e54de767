package pyaclmoa.rolling;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class TreeTest {
  private static final double[] AWKWARD = {
    -1e150, -1, 0, Double.MIN_VALUE, 1, Math.nextUp(1.0), 1.7e12, 1.7e12 + 1, Memory.MISSING
  };

  private final SplittableRandom random = new SplittableRandom(1);
  private final Memory memory = new Memory(new boolean[] {false, true, false}, 1000);
  private final Tree tree = new Tree();

  static int leafOf(Tree tree, double[] row) {
    int node = 0;
    while (tree.step(node, row) != node) {
      node = tree.step(node, row);
    }
    return node;
  }

  private void grow() {
    new Grower(memory, memory.sample(1000, random), random).grow(tree);
  }

  /** Distinct rows, whose labels follow no rule. */
  private List<double[]> rows() {
    List<double[]> rows = new ArrayList<>();
    for (double first : AWKWARD) {
      for (double last : AWKWARD) {
        rows.add(new double[] {first, 0, last, random.nextInt(4)});
        rows.add(new double[] {first, Memory.MISSING, last, random.nextInt(4)});
      }
    }
    return rows;
  }

  @Test
  void aGrownTreeGivesEveryRowItsLabel() {
    List<double[]> rows = rows();
    rows.forEach(row -> memory.add(row, (int) row[3]));
    grow();
    rows.forEach(row -> assertEquals(row[3], tree.leaf(leafOf(tree, row)).label()));
  }

  @Test
  void aNewLabelGetsALeafOfItsClass() {
    memory.add(new double[] {5, 5, 5}, 0);
    tree.setLeaf(0, new Tree.Leaf(memory.rowAged(0), 0));
    for (double[] row : rows()) {
      memory.add(row, (int) row[3]);
      tree.learn(leafOf(tree, row), memory, random);
      assertEquals(row[3], tree.leaf(leafOf(tree, row)).label());
    }
  }

  @Test
  void rowsThatAreAlikeShareALeaf() {
    for (int label : new int[] {0, 1, 1, 1}) {
      memory.add(new double[] {1, 2, 3}, label);
    }
    grow();
    assertEquals(new Tree.Leaf(memory.rowAged(0), 1, 0, 0.25), tree.leaf(0));
  }
}
