package dev.bellows.parquet.page;

import dev.bellows.parquet.encoding.ByteCursor;

/** A chunk's PLAIN dictionary entries, valid until its reader moves on. */
public record DictionaryPage(int entries, ByteCursor values) {}
