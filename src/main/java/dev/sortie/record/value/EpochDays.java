package dev.sortie.record.value;

import java.time.LocalDate;
import java.util.stream.IntStream;

/** The Gregorian calendar as a table, which spares each date the branches and divisions of {@link LocalDate}. */
public final class EpochDays {
    /** Stands for a date that does not exist. */
    public static final long NONE = Long.MIN_VALUE;

    /** The year of a date that has none: a leap year, so that 29 February is read. */
    static final int SOME_YEAR = 2000;

    /** The calendar repeats itself after so many years and days. */
    private static final int CYCLE_YEARS = 400;

    private static final int CYCLE_DAYS = 146_097;

    /** The epoch day on which each month from the year 0 on starts, through one cycle. */
    private static final int[] MONTH_STARTS = IntStream.rangeClosed(0, CYCLE_YEARS * 12)
            .map(month -> (int) LocalDate.of(month / 12, month % 12 + 1, 1).toEpochDay())
            .toArray();

    private EpochDays() {}

    /** The epoch day of a date from the year 0 on. */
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
