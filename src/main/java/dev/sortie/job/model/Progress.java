package dev.sortie.job.model;

/** How much the attempts that are under way have read, and written to a store. It lives in memory only. */
public record Progress(long bytes, long records, long bytesWritten) {
    public static final Progress NONE = new Progress(0, 0, 0);

    public Progress plus(Progress other) {
        return new Progress(bytes + other.bytes, records + other.records, bytesWritten + other.bytesWritten);
    }
}
