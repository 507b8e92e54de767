package pyaclmoa.strategy;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import pyaclmoa.goal.Doubt;

class EquationsTest {
  @Test
  void homogeneityOnWorkedExamples() {
    assertEquals(0, ClusterChoice.homogeneity(new int[] {5, 5}));
    assertEquals(1, ClusterChoice.homogeneity(new int[] {10, 0}));
    assertEquals(0.5, ClusterChoice.homogeneity(new int[] {6, 3, 1}));
    assertEquals(1, ClusterChoice.homogeneity(new int[] {7}));
  }

  @Test
  void certaintyIsTheLargestPosteriorTimesTheDistance() {
    assertEquals(1.4, ClusterChoice.certainty(new double[] {0.2, 0.7, 0.1}, 2), 1e-12);
  }

  @Test
  void roundRobinStartsAtTheMixedClusterAndPassesEmptyOnes() {
    int[] clusters = {0, 0, 0, 0, 1, 1};
    double[] distances = {3, 1, 1, 2, 5, 4};
    double[][] votes = {{1, 0}, {1, 0}, {1, 0}, {1, 0}, {1, 0}, {0, 1}};
    assertArrayEquals(
        new int[] {5, 1, 4, 2, 3}, ClusterChoice.select(clusters, distances, votes, 5));
  }

  @Test
  void fewerDistinctRowsThanKGiveFewerClusters() {
    KMeans kMeans = new KMeans(new double[][] {{0, 1, 0, 1}}, 4, 3, new SplittableRandom(1));
    int[] clusters = kMeans.assignment();
    assertArrayEquals(new int[] {clusters[0], 1 - clusters[0], clusters[0], clusters[1]}, clusters);
    assertArrayEquals(new double[4], kMeans.distances());
  }

  @Test
  void utilityFallsWithTheMargin() {
    assertEquals(1.01, new Doubt().worth(new double[] {0.2, 0.4, 0.4}), 1e-5);
    assertEquals(1 / 256.0 + 0.005, new Doubt().worth(new double[] {0.75, 0.25}), 1e-5);
  }
}
