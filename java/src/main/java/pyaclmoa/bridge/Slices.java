package pyaclmoa.bridge;

import com.yahoo.labs.samoa.instances.Instance;
import java.nio.DoubleBuffer;
import java.util.function.Consumer;
import pyaclmoa.engine.Heap;

/** Works through a block in slices short enough for Python to notice Ctrl-C between them. */
final class Slices {
  private static final long SLICE_NANOS = 50_000_000;
  private static final int ROWS_BETWEEN_CLOCK_READS = 8;

  private Slices() {}

  /** Feeds the block's next rows to the action; returns whether any remain. */
  static boolean run(BlockHeader header, DoubleBuffer block, Consumer<Instance> action) {
    Heap.tidy();
    long deadline = System.nanoTime() + SLICE_NANOS;
    for (int rows = 1; block.hasRemaining(); rows++) {
      action.accept(header.next(block));
      if (rows % ROWS_BETWEEN_CLOCK_READS == 0 && System.nanoTime() > deadline) {
        break;
      }
    }
    return block.hasRemaining();
  }
}
