package pyaclmoa.engine;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Named arrays of numbers. A live project stores them as their {@link #names} and numbers. */
public final class State {
  private final Map<String, double[]> arrays = new LinkedHashMap<>();

  /** The state that gave these names and numbers. */
  public static State of(String names, double[] numbers) {
    State state = new State();
    int start = 0;
    for (String entry : names.isEmpty() ? new String[0] : names.split(" ")) {
      String[] nameAndLength = entry.split(":");
      int end = start + Integer.parseInt(nameAndLength[1]);
      state.put(nameAndLength[0], Arrays.copyOfRange(numbers, start, end));
      start = end;
    }
    return state;
  }

  public void put(String name, double... numbers) {
    arrays.put(name, numbers);
  }

  public Optional<double[]> get(String name) {
    return Optional.ofNullable(arrays.get(name));
  }

  /** The single number under a name, or 0 if there is none. */
  public double number(String name) {
    return get(name).map(numbers -> numbers[0]).orElse(0.0);
  }

  /** Each array's name and length, as in {@code "paced.rows:1 paced.meanWorth:1"}. */
  public String names() {
    StringJoiner names = new StringJoiner(" ");
    arrays.forEach((name, numbers) -> names.add(name + ":" + numbers.length));
    return names.toString();
  }

  /** The arrays end to end. */
  public double[] numbers() {
    return Vectors.join(arrays.values().toArray(double[][]::new));
  }
}
