package dev.sortie.job.output;

import dev.sortie.engine.result.Result;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.runtime.error.ErrorCode;

/** The most that a file holds, beside its header and footer. It takes its first record whatever that one's size. */
record FileLimits(long records, long bytes) {
    static final int MAX_FILES = 20_000;
    static final int MAX_PARTITIONS = 10_000;

    /** Every file leaves room for all of {@code unsorted}, so that the limit is the same for each. */
    static FileLimits of(OutputSpec spec, UnsortedLines unsorted) {
        return new FileLimits(spec.splitRecords(), Math.max(1, spec.splitSize() - unsorted.length()));
    }

    /** Refuses a result that is sure to need too many files. No record is longer than {@code maxRecordSize}. */
    void checkCanHold(Result.Extent extent, int maxRecordSize) {
        long byBytes = extent.bytes() / Math.max(bytes, maxRecordSize);
        checkFiles(Math.max(Math.ceilDiv(extent.records(), records), byBytes));
    }

    static void checkFiles(long files) {
        if (files > MAX_FILES) {
            throw ErrorCode.LIMIT_EXCEEDED
                    .because("The output would have more than " + MAX_FILES
                            + " files. Raise split-size or split-records.")
                    .pastLimit(MAX_FILES);
        }
    }

    static void checkPartitions(long partitions) {
        if (partitions > MAX_PARTITIONS) {
            throw ErrorCode.LIMIT_EXCEEDED
                    .because("split-by would make more than " + MAX_PARTITIONS
                            + " directories. Use a key with fewer values or, for a time, a unit such as :day.")
                    .pastLimit(MAX_PARTITIONS);
        }
    }
}
