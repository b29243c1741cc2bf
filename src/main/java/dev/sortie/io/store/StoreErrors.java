package dev.sortie.io.store;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;

/** The errors that all kinds of store have in common. {@code file} is a name from {@link Store#nameOf}. */
public final class StoreErrors {
    private StoreErrors() {}

    public static ProblemException changed(String file) {
        return ErrorCode.INPUT_CHANGED
                .because("The file has changed since the sort began. Sort it again once it is complete.")
                .inFile(file);
    }

    public static ProblemException vanished(String file) {
        return ErrorCode.INPUT_CHANGED
                .because("The file has been deleted since the sort began.")
                .inFile(file);
    }

    public static ProblemException outputExists(String file) {
        return ErrorCode.OUTPUT_EXISTS
                .because("This output is in use, and is never replaced. Choose another, or delete it first.")
                .inFile(file);
    }

    /** A failure that will not pass by itself, such as missing permission. {@code cause} must hold no credential. */
    public static ProblemException refused(String file, String cause) {
        return ErrorCode.STORE_REFUSED
                .because("The store has refused the request: " + cause + ".")
                .inFile(file);
    }

    /** A failure that has outlasted all retries, but may yet pass. {@code cause} must hold no credential. */
    public static ProblemException unavailable(String file, String cause) {
        return ErrorCode.STORE_UNAVAILABLE
                .because("The store keeps failing: " + cause + ".")
                .inFile(file);
    }

    public static ProblemException full(String file) {
        return ErrorCode.STORE_FULL
                .because("The store is full, or its quota is used up.")
                .inFile(file);
    }
}
