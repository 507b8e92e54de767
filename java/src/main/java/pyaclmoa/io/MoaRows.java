package pyaclmoa.io;

import com.github.javacliparser.FileOption;
import com.github.javacliparser.Option;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import moa.options.ClassOption;
import moa.options.OptionHandler;
import moa.streams.ExampleStream;
import moa.streams.InstanceStream;
import moa.streams.filters.StreamFilter;

/**
 * The rows of a MOA stream. One that is made from files ends when it needs a row that its file does
 * not have: MOA's own would repeat that file's last row, or start it again, for ever.
 */
public final class MoaRows implements Rows {
  private final ExampleStream<?> stream;
  private final List<WatchedFile> files = new ArrayList<>();
  private final boolean isOnlyFiles;

  /** Takes a stream that has not been prepared. */
  public MoaRows(ExampleStream<?> stream) {
    this.stream = stream;
    isOnlyFiles = watchFilesIn(stream);
    if (stream instanceof OptionHandler handler) {
      handler.prepareForUse();
    }
  }

  public InstancesHeader header() {
    return stream.getHeader();
  }

  public boolean isEndless() {
    return !isOnlyFiles && (wrapsFiles() || stream.estimatedRemainingInstances() < 0);
  }

  public boolean wrapsFiles() {
    return !files.isEmpty();
  }

  /** A guess at the rows of a stream that ends, which is below 0 if there is none. */
  public long estimatedRows() {
    return wrapsFiles()
        ? files.stream().mapToLong(WatchedFile::estimatedRemainingInstances).sum()
        : stream.estimatedRemainingInstances();
  }

  @Override
  public boolean next(double[] row) {
    if (hasRunOut() || !stream.hasMoreInstances()) {
      return false;
    }
    Instance instance = (Instance) stream.nextInstance().getData();
    Arrays.setAll(row, instance::value);
    return !hasRunOut();
  }

  @Override
  public void close() {}

  private boolean hasRunOut() {
    return wrapsFiles() && files.stream().anyMatch(WatchedFile::hasRunOut);
  }

  /** Returns whether all of the stream's rows come from files. */
  private boolean watchFilesIn(Object outer) {
    boolean wraps = false;
    boolean wrapsOnlyFiles = true;
    for (Option option : optionsOf(outer)) {
      if (option instanceof ClassOption nested
          && nested.getPreMaterializedObject() instanceof ExampleStream<?> inner
          && !(inner instanceof StreamFilter)) {
        wraps = true;
        wrapsOnlyFiles &= watchFilesIn(inner);
        if (isFile(inner) && inner instanceof InstanceStream file) {
          files.add(new WatchedFile(file));
          nested.setCurrentObject(files.getLast());
        }
      }
    }
    return wraps ? wrapsOnlyFiles : isFile(outer);
  }

  private static boolean isFile(Object stream) {
    return Arrays.stream(optionsOf(stream)).anyMatch(FileOption.class::isInstance);
  }

  private static Option[] optionsOf(Object stream) {
    return stream instanceof OptionHandler handler
        ? handler.getOptions().getOptionArray()
        : new Option[0];
  }
}
