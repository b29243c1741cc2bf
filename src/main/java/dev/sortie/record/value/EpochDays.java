package dev.sortie.record.value;

import java.time.LocalDate;
import java.util.stream.IntStream;

/** Converts dates to days since 1970-01-01 by table lookup, avoiding the branches and divisions of {@link LocalDate}. */
public final class EpochDays {
    /** Returned for a date that does not exist. */
    public static final long NONE = Long.MIN_VALUE;

    /** The year given to a date without one. It is a leap year, so that 29 February is valid. */
    static final int SOME_YEAR = 2000;

    /** The Gregorian calendar repeats every 400 years, which are 146,097 days. */
    private static final int CYCLE_YEARS = 400;

    private static final int CYCLE_DAYS = 146_097;

    /** The epoch day of the first of each month in one cycle, indexed by {@code year * 12 + month - 1}. */
    private static final int[] MONTH_STARTS = IntStream.rangeClosed(0, CYCLE_YEARS * 12)
            .map(month -> (int) LocalDate.of(month / 12, month % 12 + 1, 1).toEpochDay())
            .toArray();

    private EpochDays() {}

    /** The epoch day of a date with {@code year >= 0}, or {@link #NONE}. */
    public static long of(int year, int month, int day) {
        if (month < 1 || month > 12 || day < 1) {
            return NONE;
        }
        int monthOfCycle = year % CYCLE_YEARS * 12 + month - 1;
        int dayOfCycle = MONTH_STARTS[monthOfCycle] + day - 1;
        return dayOfCycle < MONTH_STARTS[monthOfCycle + 1]
                ? dayOfCycle + (long) (year / CYCLE_YEARS) * CYCLE_DAYS
                : NONE;
    }
}
