package dev.sortie.record.frame;

import java.io.IOException;

/** Writes sorted frames to a sink. */
@FunctionalInterface
public interface FrameProducer {
    void writeTo(FrameSink sink) throws IOException;
}
