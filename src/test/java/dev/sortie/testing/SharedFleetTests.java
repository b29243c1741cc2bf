package dev.sortie.testing;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Tests that pause and kill replicas of the {@link SharedFleet}, which is put back in order after each. */
@Timeout(300)
public abstract class SharedFleetTests {
    public Fleet fleet;

    @BeforeEach
    void start() throws IOException {
        fleet = SharedFleet.get();
    }

    @AfterEach
    void leavesNothingBehind() throws IOException {
        fleet.all().forEach(Service::resume);
        fleet.revive();
        fleet.clear();
    }

    public Client replica(int index) {
        return fleet.get(index).client();
    }
}
