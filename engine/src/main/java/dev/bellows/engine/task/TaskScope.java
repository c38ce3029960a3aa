package dev.bellows.engine.task;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** What the host lends a task. It takes everything back when the task ends, however it ends. */
public interface TaskScope {
  int partitionIndex();

  /** Throws if the task has been killed. */
  void checkCancelled();

  Grant openGrant();

  ScratchFile newScratchFile();

  void onEnd(Runnable cleanup);

  /** A share of the task's memory. */
  interface Grant {
    /** Shrinking always succeeds. The host runs {@code spill} when it wants the memory back. */
    boolean tryResize(long bytes, Runnable spill);
  }

  /** Written once, then read any number of times. */
  interface ScratchFile {
    OutputStream create() throws IOException;

    InputStream open() throws IOException;

    void delete();
  }
}
