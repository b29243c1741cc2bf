package dev.sortie.job.input;

import dev.sortie.engine.Body;
import dev.sortie.io.store.FileInfo;
import dev.sortie.io.store.FileSource;
import dev.sortie.io.store.ReadAhead;
import dev.sortie.record.format.ReadOptions;
import java.io.InputStream;
import java.util.function.UnaryOperator;

/** One version of a file in a store. Unless it is {@code seekable}, only all of it can be opened. */
public record StoredInput(
        FileSource source,
        FileInfo file,
        String name,
        int number,
        String mediaType,
        boolean seekable,
        UnaryOperator<ReadOptions> ownOptions)
        implements Input {
    @Override
    public ReadOptions options(ReadOptions requested) {
        return ownOptions.apply(requested);
    }

    @Override
    public long length() {
        return file.size();
    }

    @Override
    public InputStream open() {
        return source.open(file, 0, file.size());
    }

    @Override
    public Body body(InputStream opened) {
        return new Body(opened, file.size(), mediaType);
    }

    public ReadAhead.Range range(long from, long to) {
        return new ReadAhead.Range(source, file, from, to);
    }
}
