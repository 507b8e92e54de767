package pyaclmoa.strategy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import pyaclmoa.engine.Request;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.Seeds;
import pyaclmoa.engine.Utility.Sharing;
import pyaclmoa.engine.Vectors;

/**
 * Shares labels among the rows of a round. They will all come back together, so the worthiest rows
 * would repeat one another's lesson: the labels are spread instead. The constants were tuned on the
 * benchmark streams, in rounds of 1,000 rows.
 */
final class Pool {
  /**
   * Worth is raised to a power between these: the lower, the more that worthy rows come in runs.
   */
  private static final double SCATTERED_POWER = 0.6;

  private static final double BUNCHED_POWER = 0.2;

  /** A row's weight is divided by the mean weight of its neighbours, to this power. */
  private static final double CROWDING = 0.6;

  /** The log of how much more the last row weighs than the first. */
  private static final double RECENCY = 0.5;

  /** When the best rows are taken, this share of the labels is still drawn from all the others. */
  private static final double EXPLORING_SHARE = 0.05;

  private static final int MOST_CLUSTERS = 50;

  private Pool() {}

  /** Draws about so many of the rows, and exactly so many if that is a whole number. */
  static List<Request> requests(
      List<Row> rows, double[] worths, double labels, Sharing sharing, int seed) {
    List<Request> requests = new ArrayList<>();
    if (labels > 0) {
      SplittableRandom random = Seeds.forStep(seed, rows.getFirst().id());
      double start = random.nextDouble();
      double[] chances =
          switch (rows.size() == 1 ? Sharing.SPREAD : sharing) {
            case SPREAD -> chances(worths, labels);
            case BEST -> chancesOfTheBest(worths, labels);
            case BY_CLUSTER -> chancesByCluster(rows, labels, random);
          };
      for (int place : draw(chances, start, (int) Math.ceil(labels))) {
        requests.add(new Request(rows.get(place), chances[place]));
      }
    }
    return requests;
  }

  /** The worthiest rows are certain, and the others have an even chance at what is left. */
  static double[] chancesOfTheBest(double[] worths, double labels) {
    Integer[] ranked = new Integer[worths.length];
    Arrays.setAll(ranked, i -> i);
    Arrays.sort(ranked, Comparator.comparingDouble(i -> -worths[i]));
    double[] chances = new double[worths.length];
    double forTheBest = labels == worths.length ? labels : (1 - EXPLORING_SHARE) * labels;
    int certain = (int) forTheBest;
    for (int rank = 0; rank < ranked.length; rank++) {
      double even = (labels - forTheBest) / (ranked.length - forTheBest);
      double own = Math.max(0, forTheBest - rank);
      chances[ranked[rank]] = rank < certain ? 1 : own + (1 - own) * even;
    }
    return chances;
  }

  /**
   * Each cluster gets an even share, so that a small, odd group of rows is tried as surely as a
   * large one. Within a cluster, the rows far from its centre are favoured.
   */
  private static double[] chancesByCluster(List<Row> rows, double labels, SplittableRandom random) {
    double[][] axes = Coordinates.of(rows.stream().map(Row::features).toList());
    int count = (int) Math.min(MOST_CLUSTERS, Math.ceil(labels));
    KMeans clusters = new KMeans(axes, rows.size(), count, random);
    double[] weights = clusters.distances();
    double mean = Vectors.sum(weights) / weights.length;
    Arrays.setAll(weights, i -> mean > 0 ? weights[i] / mean + 0.5 : 1);
    double[] totals = new double[count];
    for (int i = 0; i < weights.length; i++) {
      totals[clusters.assignment()[i]] += weights[i];
    }
    Arrays.setAll(weights, i -> weights[i] / totals[clusters.assignment()[i]]);
    return capped(weights, labels);
  }

  /** Each row's chance. They are above 0 and at most 1, and sum to the labels. */
  static double[] chances(double[] worths, double labels) {
    if (worths.length == 1) {
      return new double[] {labels};
    }
    int size = worths.length;
    double[] weights = new double[size];
    Arrays.setAll(weights, i -> Math.log(worths[i]));
    double bunching = Math.max(0, autocorrelation(weights));
    double power =
        Math.max(
            1 / Math.max(1, labels),
            SCATTERED_POWER + bunching * (BUNCHED_POWER - SCATTERED_POWER));
    Arrays.setAll(weights, i -> Math.exp(power * weights[i]));
    double[] nearby = nearbyMeans(weights, labels / size);
    Arrays.setAll(
        weights, i -> weights[i] * Math.exp(RECENCY * i / size - CROWDING * Math.log(nearby[i])));
    Vectors.normalise(weights);
    Arrays.setAll(weights, i -> weights[i] + PacedChoice.EVEN_SHARE * (1.0 / size - weights[i]));
    return capped(weights, labels);
  }

  /**
   * Systematic sampling: lays the chances end to end, and takes the rows at {@code start}, {@code
   * start + 1} and so on. Each row has exactly its chance if the start is uniform from 0 to 1.
   */
  static int[] draw(double[] chances, double start, int most) {
    int[] places = new int[most];
    int taken = 0;
    double ahead = start;
    for (int place = 0; place < chances.length && taken < most; place++) {
      ahead -= chances[place];
      if (ahead < 0) {
        places[taken++] = place;
        ahead++;
      }
    }
    return Arrays.copyOf(places, taken);
  }

  /** The correlation of each value with the next; 0 if they are all alike. */
  private static double autocorrelation(double[] values) {
    double mean = Vectors.sum(values) / values.length;
    double products = 0;
    double squares = 0;
    for (int i = 0; i < values.length; i++) {
      products += i > 0 ? (values[i] - mean) * (values[i - 1] - mean) : 0;
      squares += (values[i] - mean) * (values[i] - mean);
    }
    return squares > 0 ? products / squares : 0;
  }

  /** The mean around each value, by running means at this rate from both ends. */
  private static double[] nearbyMeans(double[] values, double rate) {
    double[] nearby = new double[values.length];
    double forward = Vectors.sum(values) / values.length;
    double backward = forward;
    for (int i = 0, j = values.length - 1; j >= 0; i++, j--) {
      forward += rate * (values[i] - forward);
      backward += rate * (values[j] - backward);
      nearby[i] += forward / 2;
      nearby[j] += backward / 2;
    }
    return nearby;
  }

  /** Chances in proportion to the weights, except that what would pass 1 goes to the others. */
  private static double[] capped(double[] weights, double labels) {
    double[] chances = new double[weights.length];
    for (boolean overflowed = true; overflowed; ) {
      double left = labels;
      double weight = 0;
      for (int i = 0; i < chances.length; i++) {
        left -= chances[i] == 1 ? 1 : 0;
        weight += chances[i] == 1 ? 0 : weights[i];
      }
      overflowed = false;
      for (int i = 0; i < chances.length; i++) {
        if (chances[i] < 1) {
          chances[i] = Math.min(1, left * weights[i] / weight);
          overflowed |= chances[i] == 1;
        }
      }
    }
    return chances;
  }
}
