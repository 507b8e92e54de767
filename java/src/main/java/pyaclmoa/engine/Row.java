package pyaclmoa.engine;

import com.yahoo.labs.samoa.instances.Instance;
import java.io.Serializable;

/**
 * All that a selector may know of a row.
 *
 * @param id its place in the stream, from 0
 * @param features its values, with the class missing
 * @param probabilities what the learner made of it on arrival
 * @param surroundings the learner's notes on the rows before it
 */
public record Row(long id, Instance features, double[] probabilities, double[] surroundings)
    implements Serializable {}
