package dev.sortie.cli;

import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.Sorter;
import dev.sortie.engine.result.Result;
import dev.sortie.job.output.TransferBuffer;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.format.Layout;
import java.io.IOException;

/** Writes a result to one local file or to standard output. The caller commits {@code target}. */
record FileOutput(CommandOutput target, Compression compression) implements SortOutput {
    @Override
    public void write(Sorter sort, Layout layout, EngineSettings settings, TransferBuffer transfer, Progress progress)
            throws IOException {
        Result result = sort.records().asResult().compressed(compression);
        progress.beginWriting("writing", result.length().orElse(-1L), target);
        result.writeTo(bytes -> target.write(progress.count(bytes)));
    }
}
