package dev.sortie.job;

import dev.sortie.engine.Input;
import dev.sortie.merge.SortedRuns;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

/** The replicas that sort a job's blocks into runs, hold those, and read them back. Thread-safe. */
public interface Replicas {
    /** How many there are meant to be. */
    int size();

    /** How many are in reach, this one included. It asks none of them. */
    int inReach();

    List<ReplicaStatus> list();

    /** How many runs have fewer holders in reach than their jobs ask for. */
    long runsShortOfCopies();

    /** The id of this process, which the next one on this replica does not share. */
    String process();

    boolean isAlive(String process);

    /** Sorts all the blocks into runs, which are synced on as many replicas as the job asks for. */
    Contents sort(Input input, Job job, int part, Progress progress) throws IOException;

    /** Whether some replica would have to merge more of these runs at once than it should. */
    boolean exceedsFanIn(List<HeldRun> runs);

    /** Merges runs into new ones until they are few enough. It gives the runs that remain, and deletes none. */
    Contents reduce(List<HeldRun> runs, Job job, Progress progress) throws IOException;

    /** Opens runs to count and merge their frames, with the memory that this takes. */
    SortedRuns open(List<HeldRun> runs);

    void delete(List<HeldRun> runs);

    /** Hears often from work in progress, and throws to stop it. */
    interface Progress {
        void report(long moreRecords);

        /** The attempt that is to commit the runs. They are not taken for orphans while it lasts. */
        UUID attemptId();
    }
}
