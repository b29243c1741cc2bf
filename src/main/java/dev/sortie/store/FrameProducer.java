package dev.sortie.store;

import dev.sortie.lane.Sink;
import java.io.IOException;

/** Writes sorted frames to a sink. */
@FunctionalInterface
public interface FrameProducer {
    void writeTo(Sink sink) throws IOException;
}
