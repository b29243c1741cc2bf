package dev.sortie.runtime.memory;

import java.util.concurrent.Semaphore;

/** What one caller holds of the {@link MemoryBudget}, whose lock guards it. */
final class Account {
    final String caller;

    /** Lets the caller's large requests seek admission one at a time, in the order of their arrival. */
    final Semaphore admissionTurn = new Semaphore(1, true);

    /** Its open reservations, and its requests that wait for one. The account is dropped at 0. */
    int users;

    int openReservations;
    int largeReservations;
    long charged;

    /** The sum of its large reservations' guarantees. */
    long guaranteed;

    Account(String caller) {
        this.caller = caller;
    }
}
