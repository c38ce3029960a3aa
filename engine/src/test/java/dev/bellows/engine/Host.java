package dev.bellows.engine;

import dev.bellows.engine.task.TaskScope;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** A task that grants all memory, and keeps its files in it. */
final class Host implements TaskScope {
  final Map<AtomicLong, Runnable> spills = new HashMap<>();
  final Set<ScratchFile> files = new HashSet<>();
  int filesMade;
  long granted;

  @Override
  public int partitionIndex() {
    return 0;
  }

  @Override
  public void checkCancelled() {}

  @Override
  public void onEnd(Runnable cleanup) {}

  @Override
  public Grant openGrant() {
    AtomicLong held = new AtomicLong();
    return (bytes, spill) -> {
      spills.put(held, spill);
      granted += bytes - held.getAndSet(bytes);
      return true;
    };
  }

  @Override
  public ScratchFile newScratchFile() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ScratchFile file =
        new ScratchFile() {
          @Override
          public OutputStream create() {
            return bytes;
          }

          @Override
          public InputStream open() {
            return new ByteArrayInputStream(bytes.toByteArray());
          }

          @Override
          public void delete() {
            files.remove(this);
          }
        };
    filesMade++;
    files.add(file);
    return file;
  }
}
