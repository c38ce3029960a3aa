package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Compiler;
import dev.bellows.cuda.compile.Library;
import dev.bellows.cuda.memory.MemoryPool;
import dev.bellows.cuda.memory.Residents;

/** What all the jobs on a card share. */
public record Equipment(
    int multiprocessors, MemoryPool pool, Residents residents, Compiler compiler) {
  public Compiler.Compilation module(Library library) {
    return compiler.get(library.toString(), library.name(), library::source);
  }
}
