package pyaclmoa.strategy;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pyaclmoa.Fixtures;
import pyaclmoa.engine.Learner;
import pyaclmoa.engine.Request;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.Utility.Sharing;

class PoolTest {
  /** That is what makes the estimate unbiased, also where the chances vary with the seed. */
  @ParameterizedTest
  @CsvSource({"SPREAD, 5", "BEST, 5", "BEST, 4.4", "BEST, 11", "BY_CLUSTER, 5"})
  void eachRowStandsForOneRowOnAverage(Sharing sharing, double labels) {
    List<Row> rows = new ArrayList<>();
    for (Instance instance : Fixtures.rows("SEAGenerator", 12)) {
      rows.add(new Row(rows.size(), Row.withoutClass(instance), null, Learner.ALONE));
    }
    double[] worths = new SplittableRandom(1).doubles(rows.size()).toArray();
    double[] stoodFor = new double[rows.size()];
    int seeds = 40_000;
    for (int seed = 0; seed < seeds; seed++) {
      List<Request> requests = Pool.requests(rows, worths, labels, sharing, seed);
      assertTrue(Math.abs(requests.size() - labels) < 1);
      for (Request request : requests) {
        stoodFor[(int) request.row().id()] += 1 / request.chance() / seeds;
      }
    }
    Arrays.stream(stoodFor).forEach(mean -> assertEquals(1, mean, 0.1));
  }

  @Test
  void theBestGetAllButATwentiethOfTheLabels() {
    // Of 2 labels, 1.9 go to the best. The other 0.1 is shared by the 2.1 rows that are left.
    double even = 0.1 / 2.1;
    assertArrayEquals(
        new double[] {even, 1, even, 0.9 + 0.1 * even},
        Pool.chancesOfTheBest(new double[] {1, 4, 2, 3}, 2),
        1e-12);
  }
}
