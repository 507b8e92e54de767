package pyaclmoa.rolling;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import pyaclmoa.engine.Tail;

/** Which {@link MarginMachine}s a stream calls for. Ordinary tables need none. */
final class Machines {
  private static final int LONG_SPAN = 1 << 13;
  private static final int SHORT_SPAN = 256;

  private Machines() {}

  /** Takes the tail of any of the stream's rows. */
  static List<Member> suitedTo(boolean[] nominal, Tail tail) {
    int width = nominal.length;
    int[] numbers = IntStream.range(0, width).filter(column -> !nominal[column]).toArray();
    List<Member> machines = new ArrayList<>();
    if (tail.exists()) {
      machines.add(new SparseMachine(width, LONG_SPAN, Optional.empty()));
      machines.add(new SparseMachine(width, SHORT_SPAN, Optional.of(new Steps(nominal))));
    }
    // The other columns may be the key to the text, or noise, so there is a machine for each case.
    if (tail.exists() && width + tail.embedded() > 0) {
      machines.add(new SparseMachine(width, LONG_SPAN, Optional.of(new Steps(nominal))));
    }
    if (tail.embedded() > 0 || numbers.length >= KernelMachine.FEWEST_NUMBERS) {
      machines.add(new KernelMachine(width, numbers, tail.embedded()));
    }
    return machines;
  }
}
