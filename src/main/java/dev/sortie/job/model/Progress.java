package dev.sortie.job.model;

/** How much input the uploads that are under way have read. It lives in memory only. */
public record Progress(long bytes, long records) {
    public static final Progress NONE = new Progress(0, 0);

    public Progress plus(Progress other) {
        return new Progress(bytes + other.bytes, records + other.records);
    }
}
