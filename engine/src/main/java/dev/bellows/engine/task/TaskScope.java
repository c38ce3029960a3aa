package dev.bellows.engine.task;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** What the host lends a task. It takes everything back when the task ends, however it ends. */
public interface TaskScope {
  int partitionIndex();

  /** Throws if the task has been killed. */
  void checkCancelled();

  /** The host runs {@code spill}, on the task's thread, when it wants the memory back. */
  Grant openGrant(Runnable spill);

  ScratchFile newScratchFile();

  void onEnd(Runnable cleanup);

  /** A share of the task's memory. */
  interface Grant {
    /** Shrinking always succeeds. */
    boolean tryResize(long bytes);
  }

  /** Written once, then read any number of times. */
  interface ScratchFile {
    OutputStream create() throws IOException;

    InputStream open() throws IOException;

    void delete();
  }
}
