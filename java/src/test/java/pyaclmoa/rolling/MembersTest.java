package pyaclmoa.rolling;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Each member beside a plain version of what it should compute. */
class MembersTest {
  private static final boolean[] TWO_NUMBERS = {false, false};

  private final SplittableRandom random = new SplittableRandom(1);

  private static double[] votes(Member member, int classes, double... features) {
    double[] votes = new double[classes];
    member.vote(features, votes, 1);
    return votes;
  }

  private static double[] scaled(double[] odds) {
    double sum = Arrays.stream(odds).sum();
    return Arrays.stream(odds).map(odd -> odd / sum).toArray();
  }

  @Test
  void bayesMultipliesFadedFrequencies() {
    Bayes bayes = new Bayes(new boolean[] {true, false, true});
    List<double[]> rows = new ArrayList<>();
    for (int i = 0; i < 30_000; i++) { // Long enough for its counts to be rescaled.
      int label = i % 3;
      rows.add(new double[] {random.nextInt(2 + label), 0.5, random.nextInt(4 - label), label});
      bayes.learn(rows.get(i), label, random);
    }
    double[] all = new double[3];
    double[] first = new double[3];
    double[] last = new double[3];
    for (int i = 0; i < rows.size(); i++) {
      double weight = Math.pow(0.995, rows.size() - 1 - i);
      int label = (int) rows.get(i)[3];
      all[label] += weight;
      first[label] += rows.get(i)[0] == 2 ? weight : 0;
      last[label] += rows.get(i)[2] == 1 ? weight : 0;
    }
    double prior = 2 * 3 / Arrays.stream(all).sum();
    double[] odds = new double[3];
    Arrays.setAll(odds, c -> all[c] * (first[c] / all[c] + prior) * (last[c] / all[c] + prior));
    assertArrayEquals(scaled(odds), votes(bayes, 3, 2, 7, 1), 1e-9);
    assertArrayEquals(scaled(all), votes(bayes, 3, 9, 7, Memory.MISSING), 1e-9);
  }

  @Test
  void softmaxIsAnExtendedKalmanFilter() {
    Memory memory = new Memory(TWO_NUMBERS, 10);
    Standardiser standardiser = new Standardiser(TWO_NUMBERS);
    for (int sign : new int[] {-1, 1}) { // Means of 0 and deviations of 1.
      memory.add(new double[] {sign, sign}, 0);
      standardiser.follow(memory);
    }
    Softmax softmax = new Softmax(TWO_NUMBERS, standardiser, 0.003);
    double[][] weights = new double[2][3];
    double[][] covariance = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}};
    for (int step = 0; step < 200; step++) {
      double[] x = {1, random.nextDouble(-2, 2), random.nextDouble(-2, 2)};
      int label = step == 0 || x[1] + random.nextGaussian() > x[2] ? 1 : 0;
      double[] p = new double[2];
      Arrays.setAll(p, c -> Math.exp(weights[c][0] + weights[c][1] * x[1] + weights[c][2] * x[2]));
      double[] expected = scaled(p);
      if (step > 0) {
        assertArrayEquals(expected, votes(softmax, 2, x[1], x[2]), 1e-9);
      }
      softmax.learn(new double[] {x[1], x[2]}, label, random);

      double[] spread = new double[3];
      double noise = 1 / Math.max(0.02, 2 * expected[0] * expected[1]);
      double total = noise;
      for (int i = 0; i < 3; i++) {
        covariance[i][i] = Math.min(2, covariance[i][i] + 0.003);
        spread[i] = covariance[i][0] + covariance[i][1] * x[1] + covariance[i][2] * x[2];
        total += x[i] * spread[i];
      }
      for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
          covariance[i][j] -= spread[i] * spread[j] / total;
        }
        for (int c = 0; c < 2; c++) {
          weights[c][i] += ((c == label ? 1 : 0) - expected[c]) * spread[i] * noise / total;
        }
      }
    }
    assertTrue(votes(softmax, 2, 2, -2)[1] > 0.95);
  }

  @Test
  void aWildValueDoesNotMoveTheStandardiser() {
    Memory memory = new Memory(TWO_NUMBERS, 100);
    Standardiser standardiser = new Standardiser(TWO_NUMBERS);
    for (int i = 0; i < 128; i++) {
      double value = i % 2 == 0 ? 7 : 13;
      memory.add(new double[] {value, i == 0 ? 1e12 : value}, 0);
      standardiser.follow(memory);
    }
    double[] inputs = standardiser.of(new double[] {16, 16});
    assertEquals(2, inputs[1], 1e-12);
    assertEquals(2, inputs[2], 0.4);
  }

  @Test
  void aForestVotesAsItsTreesDoOneByOne() {
    Memory memory = new Memory(TWO_NUMBERS, 1000);
    for (int i = 0; i < 300; i++) {
      memory.add(new double[] {random.nextDouble(), random.nextDouble()}, random.nextInt(3));
    }
    Forest forest = new Forest(memory, 100, 7, true);
    forest.revise(1e6, new SplittableRandom(5));
    SplittableRandom same = new SplittableRandom(5);
    double[] row = {0.3, 0.6};
    double[] expected = new double[3];
    for (int i = 0; i < 7; i++) {
      Tree tree = new Tree();
      new Grower(memory, memory.sample(100, same), same).grow(tree);
      expected[tree.leaf(TreeTest.leafOf(tree, row)).label()] += 1 / 7.0;
    }
    assertArrayEquals(expected, votes(forest, 3, row), 1e-12);
    assertTrue(Arrays.stream(expected).allMatch(vote -> vote < 0.99), "the trees differ");
  }

  @Test
  void aSampleFavoursTheLatestRowsAndKeepsEveryClass() {
    Memory memory = new Memory(TWO_NUMBERS, 50);
    for (int i = 0; i < 5000; i++) {
      memory.add(new double[] {4999 - i, 0}, i < 3 ? 0 : 1);
    }
    double[] drawn = new double[5000];
    for (int sample = 0; sample < 4000; sample++) {
      for (int row : memory.sample(50, random)) {
        drawn[(int) memory.cells()[row]] += 1 / 4000.0;
      }
    }
    for (int age = 0; age < drawn.length; age++) {
      double recent = age < 200 ? Math.min(1, 2 * Math.exp(-age / 50.0)) : 0;
      assertEquals(age >= 4997 ? 1 : recent, drawn[age], 0.03, "age " + age);
    }
  }

  private record Constant(double... probabilities) implements Member {
    @Override
    public void vote(double[] features, double[] votes, double weight) {
      Arrays.setAll(votes, c -> votes[c] + weight * probabilities[c]);
    }

    @Override
    public void learn(double[] features, int label, SplittableRandom random) {}
  }

  @Test
  void aBlendFindsTheMixtureWithTheLeastBrierLoss() {
    Blend blend = new Blend(List.of(new Constant(0.9, 0.1), new Constant(0.1, 0.9)), 0.05, 1);
    for (int i = 0; i < 4000; i++) {
      List<double[]> ballots = new ArrayList<>();
      blend.poll(new double[0], 2, ballots);
      blend.judge(ballots.iterator(), i % 10 < 7 ? 0 : 1, 1);
    }
    assertArrayEquals(new double[] {0.7, 0.3}, votes(blend, 2), 0.02);
  }
}
