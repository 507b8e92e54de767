package pyaclmoa.engine;

/**
 * Keeps old garbage from piling up. Left alone, Java's parallel collector grows the heap to its
 * limit before it collects any.
 */
public final class Heap {
  private static final double GROWTH = 1.5;

  /** It is set only with our own heap options, so a Java that others set up is left alone. */
  private static final long ROOM = Long.getLong("pyaclmoa.heapRoomMB", 0) << 20;

  private static long survived;

  private Heap() {}

  /** Collects if the heap has outgrown what survived the last time. Call it often. */
  public static synchronized void tidy() {
    if (ROOM > 0 && used() > GROWTH * survived + ROOM) {
      System.gc();
      survived = used();
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
