package dev.sortie.cluster.repair;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.util.Collection;

/** Why a job's runs cannot be placed. */
public final class PlacementErrors {
    private PlacementErrors() {}

    public static ProblemException noRoomOn(Collection<String> names) {
        return ErrorCode.DISK_FULL.because("The disk or its quota is full on " + String.join(", ", names)
                + ". Delete jobs, raise disk-quota, or add a replica.");
    }

    public static ProblemException tooFewReplicas(int copies, int available) {
        return ErrorCode.UNAVAILABLE.because("The job is to be kept on " + copies + " replicas, but only " + available
                + " can take it, as others were lost. Try again shortly, or ask for fewer copies.");
    }
}
