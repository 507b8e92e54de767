package pyaclmoa.strategy;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pyaclmoa.engine.Learner;
import pyaclmoa.engine.Request;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.Selector;
import pyaclmoa.goal.Doubt;

class PacedChoiceTest {
  private static Row row(int id, double probability) {
    return new Row(id, null, new double[] {probability, 1 - probability}, Learner.ALONE);
  }

  @ParameterizedTest
  @CsvSource({"1, 2", "7, 3", "60, 6", "60, 50", "60, 90"})
  void eachRowIsAskedForWithTheChanceThatItsRequestStates(int size, int available) {
    double[] probabilities = new SplittableRandom(1).doubles(size).toArray();
    probabilities[0] = 1;
    double[] stated = new double[size];
    double[] found = new double[size];
    int seeds = 20_000;
    for (int seed = 0; seed < seeds; seed++) {
      Selector selector = new PacedChoice(new Doubt(), 0.1, seed);
      for (int id = 0; id < size; id++) {
        selector.offer(row(id, probabilities[id]), available);
      }
      List<Request> requests = selector.endRound(available);
      assertTrue(requests.size() <= available);
      for (Request request : requests) {
        stated[(int) request.row().id()] = request.chance();
        found[(int) request.row().id()] += 1.0 / seeds;
      }
    }
    assertArrayEquals(stated, found, 0.012);
    assertTrue(Arrays.stream(found).allMatch(share -> share > 0), "even a sure row has a chance");
  }

  @Test
  void aPoolFavoursDoubtfulAndRecentRows() {
    double[] worths = new double[1000];
    Arrays.setAll(worths, i -> i % 2 == 0 ? 1 : 0.01);
    double[] chances = Pool.chances(worths, 50);
    assertEquals(50, Arrays.stream(chances).sum(), 1e-9);
    assertTrue(chances[500] > 5 * chances[501]);
    assertTrue(chances[900] > 1.2 * chances[100]);
  }

  @Test
  void aBunchOfDoubtfulRowsDoesNotTakeTheWholePool() {
    double[] worths = new double[1000];
    Arrays.setAll(worths, i -> i / 100 == 5 ? 1 : 0.001);
    double bunch = Arrays.stream(Pool.chances(worths, 50), 500, 600).sum();
    assertTrue(bunch > 6 && bunch < 20, bunch + " labels");
  }

  @Test
  void anEndlessRoundIsDecidedInPieces() {
    Selector selector = new PacedChoice(new Doubt(), 0.001, 1);
    List<Request> requests = new ArrayList<>();
    for (int id = 0; id < 25_000; id++) {
      requests.addAll(selector.offer(row(id, 0.8), (id + 1) / 1000 - requests.size()));
    }
    assertEquals(20, requests.size());
    assertEquals(5000, selector.waiting().size());
  }
}
