package pyaclmoa.io;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import moa.AbstractMOAObject;
import moa.core.Example;
import moa.options.OptionHandler;
import moa.streams.InstanceStream;

/** A file inside another MOA stream. It notes when it is read past its end. */
final class WatchedFile extends AbstractMOAObject implements InstanceStream {
  private static final long serialVersionUID = 1L;

  private final InstanceStream file;
  private transient Example<Instance> last;
  private boolean hasRunOut;

  WatchedFile(InstanceStream file) {
    this.file = file;
    ((OptionHandler) file).prepareForUse();
  }

  boolean hasRunOut() {
    return hasRunOut;
  }

  @Override
  public Example<Instance> nextInstance() {
    hasRunOut |= !file.hasMoreInstances();
    if (!hasRunOut) {
      last = file.nextInstance();
    }
    return last;
  }

  /** A file that has ended stays so. */
  @Override
  public void restart() {
    if (file.hasMoreInstances()) {
      file.restart();
    }
  }

  @Override
  public InstancesHeader getHeader() {
    return file.getHeader();
  }

  @Override
  public long estimatedRemainingInstances() {
    return file.estimatedRemainingInstances();
  }

  @Override
  public boolean hasMoreInstances() {
    return file.hasMoreInstances();
  }

  @Override
  public boolean isRestartable() {
    return true;
  }

  @Override
  public void getDescription(StringBuilder out, int indent) {}
}
