package pyaclmoa.rolling;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pyaclmoa.engine.State;

/** The parts of the upper layer, beside plain references and worked examples. */
class OrderTest {
  private static final int[] FIRST_COLUMN = {0};

  private final SplittableRandom random = new SplittableRandom(1);
  private final Chain chain = new Chain();
  private final Neighbours neighbours = new Neighbours();

  @Test
  void neighboursOfAWorkedExample() {
    for (int row = 0; row < 3000; row++) {
      neighbours.see(new double[] {2 * row}, FIRST_COLUMN);
    }
    // On a ramp, a running mean at rate 1 / n lags the next value by n steps.
    assertArrayEquals(
        new double[] {128, 32, 2, 2}, neighbours.of(new double[] {6000}, FIRST_COLUMN), 1e-6);
  }

  @Test
  void rowsWithNoOrderHaveNoNeighbours() {
    for (int row = 0; row < 20_000; row++) {
      double[] features = {Math.exp(random.nextGaussian()), random.nextInt(50) == 0 ? 1 : 0};
      assertTrue(row < 1000 || neighbours.of(features, new int[] {0, 1}).length == 0);
      neighbours.see(features, new int[] {0, 1});
    }
  }

  @Test
  void aFilterSumsOverEveryPath() {
    chain.admit(0);
    chain.admit(1);
    int rows = 8;
    double[][] shares = new double[rows + 1][];
    double[][] heard = new double[rows][2];
    shares[0] = new double[] {0.5, 0.5};
    for (int row = 0; row < rows; row++) {
      double vote = random.nextDouble();
      double[] votes = {vote, 1 - vote};
      chain.see(chain.forecast(Chain.NO_STATE), votes);
      shares[row + 1] = new double[2];
      for (int c = 0; c < 2; c++) {
        heard[row][c] = Math.pow((votes[c] + 0.025) / (shares[row][c] + 0.025), 0.7);
        shares[row + 1][c] = shares[row][c] + (votes[c] - shares[row][c]) / (row + 21);
      }
    }
    double[] odds = new double[2];
    for (int path = 0; path < 2 << rows; path++) { // Bit i is the state of row i.
      double weight = 0.5;
      for (int row = 0; row < rows; row++) {
        int from = path >> row & 1;
        int to = path >> row + 1 & 1;
        weight *= heard[row][from] * ((from == to ? 0.9 : 0) + 0.1 * shares[row + 1][to]);
      }
      odds[path >> rows] += weight;
    }
    assertEquals(odds[0] / (odds[0] + odds[1]), chain.forecast(Chain.NO_STATE).next()[0][0], 1e-12);
  }

  @Test
  void theLastFilterLearnsACycleFromDoubtfulVotes() {
    IntStream.range(0, 4).forEach(chain::admit);
    for (int row = 0; row < 3000; row++) {
      double[] votes = {0.1, 0.1, 0.1, 0.1};
      votes[random.nextInt(5) > 0 ? row % 4 : random.nextInt(4)] = 0.7;
      chain.see(chain.forecast(Chain.NO_STATE), votes);
    }
    assertTrue(chain.forecast(Chain.NO_STATE).next()[Chain.FILTERS - 1][0] > 0.8);
    assertTrue(chain.forecast(1).next()[Chain.FILTERS - 1][2] > 0.95, "a label sets the state");
  }

  @Test
  void theChainStaysSmallAmongManyClasses() {
    IntStream.range(0, 10_000).forEach(chain::admit);
    State state = new State();
    chain.save(state);
    assertTrue(state.numbers().length < 1500);
    assertNotEquals(Chain.NO_STATE, chain.stateOf(9999));
  }

  @Test
  void aLogitFindsTheWeightsThatDrewItsLabelsAndDropsAUselessClue() {
    Logit logit = new Logit(new double[3], new double[] {1, 1, 1}, 1);
    double[] means = new double[3];
    double uselessInUse = 0;
    for (int step = 0; step < 10_000; step++) {
      double[][] clues = new double[3][];
      Arrays.setAll(clues, kind -> random.doubles(4, -1, 1).toArray());
      int label = 0;
      double best = Double.NEGATIVE_INFINITY;
      for (int c = 0; c < 4; c++) { // The highest score with Gumbel noise is a softmax draw.
        double score = 2 * clues[0][c] - clues[1][c] - Math.log(random.nextExponential());
        label = score > best ? c : label;
        best = Math.max(best, score);
      }
      logit.learn(clues, 0, label, 1);
      Arrays.setAll(means, kind -> means[kind] + logit.weight(kind) / 10_000);
      uselessInUse += logit.weight(2) == 0 ? 0 : 1 / 10_000.0;
    }
    assertArrayEquals(new double[] {2, -1, 0}, means, 0.1);
    assertTrue(uselessInUse < 0.5);
  }

  @Test
  void aVerdictPoolsTheUnlikelyClassesWithoutChangingTheOdds() {
    Classes classes = new Classes();
    IntStream.range(0, 8).forEach(number -> classes.learn(10 + number));
    double[] scores = {3, 0, 7, 1, 5, 2, 6, 2};
    Calibration calibration = new Calibration(new double[0], 0);
    Verdict made = calibration.opinion(new double[][] {scores, new double[8]}, classes).verdict();
    Verdict verdict = Verdict.of(made.numbers(), 2);
    assertArrayEquals(new double[] {12, 16, 14, 10, Verdict.OTHERS}, verdict.codes());
    assertEquals(4, verdict.candidateFor(11));
    double weight = calibration.weight(Calibration.VOTES);
    assertEquals(
        1 + Math.exp(weight) + 2 * Math.exp(2 * weight),
        Math.exp(weight * verdict.clues()[0][4] + verdict.offset()),
        1e-9);
  }
}
