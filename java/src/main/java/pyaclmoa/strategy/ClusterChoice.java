package pyaclmoa.strategy;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import moa.core.Utils;
import pyaclmoa.engine.Row;

/**
 * ACLStream's Algorithm 1 (Ienco, Bifet, Žliobaitė and Pfahringer, "Clustering Based Active
 * Learning for Evolving Data Streams", 2013).
 *
 * <p>Where the paper is silent or at odds with itself: the round robin starts at the least
 * homogeneous cluster, as its prose says, and passes over clusters that have run out; ties break by
 * arrival; and distances are taken in the space of {@link Coordinates}.
 */
public final class ClusterChoice extends BatchSelector {
  private final int clusters;

  public ClusterChoice(int batchSize, int clusters, int seed) {
    super(batchSize, seed);
    this.clusters = clusters;
  }

  /** Equation 1: 0 when a cluster's predicted classes are balanced, 1 when they all agree. */
  public static double homogeneity(int[] classCounts) {
    int[] sorted = classCounts.clone();
    Arrays.sort(sorted);
    long size = 0;
    long pairwiseGaps = 0;
    for (int i = 0; i < sorted.length; i++) {
      pairwiseGaps += (long) i * sorted[i] - size; // Its gaps to all the smaller counts.
      size += sorted[i];
    }
    return sorted.length == 1 ? 1 : (double) pairwiseGaps / (size * (sorted.length - 1));
  }

  /** Equation 2: low for a row that is both doubtful and central to its cluster. */
  public static double certainty(double[] probabilities, double distanceToCentroid) {
    return probabilities[Utils.maxIndex(probabilities)] * distanceToCentroid;
  }

  @Override
  protected int[] choose(List<Row> batch, int quota, SplittableRandom random) {
    List<Instance> features = new ArrayList<>(batch.size());
    double[][] probabilities = new double[batch.size()][];
    for (Row row : batch) {
      probabilities[features.size()] = row.probabilities();
      features.add(row.features());
    }
    KMeans kMeans = new KMeans(Coordinates.of(features), batch.size(), clusters, random);
    return select(kMeans.assignment(), kMeans.distances(), probabilities, quota);
  }

  /** The macro step, the micro step and the round robin over a clustered batch. */
  public static int[] select(
      int[] assignment, double[] distances, double[][] probabilities, int quota) {
    record Cluster(double homogeneity, Queue<Integer> rows) {}

    double[] certainty = new double[assignment.length];
    Arrays.setAll(certainty, row -> certainty(probabilities[row], distances[row]));
    Comparator<Integer> leastCertainFirst =
        (a, b) -> certainty[a] == certainty[b] ? a - b : Double.compare(certainty[a], certainty[b]);

    List<Cluster> ranking = new ArrayList<>();
    for (List<Integer> members : membersByArrival(assignment)) {
      int[] classCounts = new int[probabilities[0].length];
      Queue<Integer> rows = new PriorityQueue<>(members.size(), leastCertainFirst);
      for (int row : members) {
        classCounts[Utils.maxIndex(probabilities[row])]++;
        rows.add(row);
      }
      ranking.add(new Cluster(homogeneity(classCounts), rows));
    }
    ranking.sort(Comparator.comparingDouble(Cluster::homogeneity));

    int[] chosen = new int[quota];
    for (int turn = 0, taken = 0; taken < quota; turn++) {
      Queue<Integer> rows = ranking.get(turn % ranking.size()).rows();
      if (!rows.isEmpty()) {
        chosen[taken++] = rows.remove();
      }
    }
    return chosen;
  }

  /** Each cluster's rows, the clusters in the order of their first rows. */
  private static List<List<Integer>> membersByArrival(int[] assignment) {
    List<List<Integer>> members = new ArrayList<>();
    int[] rank = new int[assignment.length]; // From 1; 0 for a cluster not yet met.
    for (int row = 0; row < assignment.length; row++) {
      if (rank[assignment[row]] == 0) {
        members.add(new ArrayList<>());
        rank[assignment[row]] = members.size();
      }
      members.get(rank[assignment[row]] - 1).add(row);
    }
    return members;
  }
}
