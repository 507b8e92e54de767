package pyaclmoa.rolling;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pyaclmoa.engine.Tail;

class MarginMachineTest {
  private final SplittableRandom random = new SplittableRandom(1);

  private static double[] bag(int... places) {
    double[] pairs =
        IntStream.of(places).flatMap(p -> IntStream.of(p, 1)).asDoubleStream().toArray();
    return Tail.ofSparseColumns(new double[0], pairs);
  }

  private <M extends Member> M taught(M machine, double[][] rows, int... labels) {
    for (int i = 0; i < rows.length; i++) {
      machine.learn(rows[i], labels[i], random);
      machine.revise(1, random);
    }
    return machine;
  }

  /** By symmetry, the widest margin between two lone rows gives each the scores 1/2 and -1/2. */
  @Test
  void twoRowsLieOnTheMargin() {
    double[][] rows = {bag(1, 2), bag(3, 4)};
    var machine = taught(new SparseMachine(0, 1000, Optional.empty()), rows, 0, 1);
    assertArrayEquals(new float[] {0.5f, -0.5f}, machine.score(rows[0]).byClass(), 0.03f);
    assertArrayEquals(new float[] {-0.5f, 0.5f}, machine.score(rows[1]).byClass(), 0.03f);
  }

  @Test
  void aForgottenRowLeavesNoTrace() {
    var machine = taught(new SparseMachine(0, 2, Optional.empty()), new double[][] {bag(7)}, 1);
    for (int i = 0; i < 40; i++) {
      taught(machine, new double[][] {bag(10 + i % 2)}, i % 2);
    }
    assertArrayEquals(machine.score(bag(99)).byClass(), machine.score(bag(7)).byClass());
  }

  @Test
  void aClassIsNotCrowdedOut() {
    var machine = taught(new SparseMachine(0, 8, Optional.empty()), new double[][] {bag(7)}, 0);
    for (int i = 0; i < 200; i++) {
      taught(machine, new double[][] {bag(10 + i % 2)}, 1 + i % 2);
    }
    assertEquals(1, machine.examples.stream().filter(example -> example.label == 0).count());
  }

  /** The scores that it keeps up to date by small changes are those of a plain sum. */
  @Test
  void theKernelMachinesKeptScoresStayExactAsItForgetsAndRescales() {
    KernelMachine machine = taughtTheCurve(4300, 0.35);
    assertTrue(machine.examples.size() > 2040);
    for (KernelMachine.Point point : machine.examples) {
      float[] kept = machine.score(point).byClass();
      assertArrayEquals(machine.score(point.numbers).byClass(), kept, 0.01f);
    }
  }

  @Test
  void theKernelMachineLearnsACleanConceptFromFewOfItsRows() {
    KernelMachine machine = taughtTheCurve(2000, 0);
    int hits = 0;
    for (int i = 0; i < 1000; i++) {
      double[] row = random.doubles(3).toArray();
      hits += machine.score(row).byClass()[sideOfTheCurve(row)] > 0 ? 1 : 0;
    }
    assertTrue(hits > 970 && machine.examples.size() < 500);
  }

  private KernelMachine taughtTheCurve(int rows, double shareWrong) {
    var machine = new KernelMachine(3, new int[] {0, 1, 2}, 0);
    for (int i = 0; i < rows; i++) {
      double[] row = random.doubles(3).toArray();
      int label = sideOfTheCurve(row) ^ (random.nextDouble() < shareWrong ? 1 : 0);
      taught(machine, new double[][] {row}, i < 2 ? i : label);
    }
    return machine;
  }

  private static int sideOfTheCurve(double[] row) {
    return row[0] + row[1] * row[2] > 0.7 ? 1 : 0;
  }
}
