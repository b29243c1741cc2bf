package dev.sortie.benchmark.measurements;

/** Receives the numbers that a {@link Measurement} produces. */
@FunctionalInterface
public interface FigureSink {
    /**
     * Records one number, replacing an earlier one with the same {@code subject} and {@code metric}.
     *
     * @param subject what was measured, such as {@code replicas=3 route=whole}, without commas
     * @param metric the name of the number, including its unit, such as {@code cpu_seconds}
     */
    void add(String subject, String metric, double value);
}
