package pyaclmoa.guest;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.junit.jupiter.api.Test;

class GuestUtilityTest {
  @Test
  void aRankIsTheShareBelowWithTiesCountingHalf() {
    double lowest = Double.NEGATIVE_INFINITY;
    double[] scores = {3, lowest, 1, 3};
    double[] all = {7, 2, 1, 0, 3, lowest, 1, 3};
    double[] expected = {6 / 8.0, 0.5 / 8, 3 / 8.0, 6 / 8.0};
    assertArrayEquals(expected, GuestUtility.ranks(scores, all), 1e-12);
  }
}
