package pyaclmoa.engine;

import java.io.Serializable;

/** A part of the engine that remembers something of the rows that passed, across restarts. */
public interface Resumable extends Serializable {
  /** Adds what it remembers, under names of its own. */
  default void save(State state) {}

  /** Takes back what it saved. Where the state lacks its names, it starts afresh. */
  default void restore(State state) {}
}
