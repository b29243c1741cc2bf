package dev.sortie.server.warmup;

import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.SortRequest;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Count;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sorts synthetic records before the port opens, so that the JIT has compiled the engine by the first request. */
public final class WarmUp {
    private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
    private static final long MAX_BYTES = 12 << 20;

    /** A new format deoptimizes code compiled for the others, so it takes several rounds for the code to be stable. */
    private static final int ROUNDS = 3;

    /** An input of at most {@code memory / 16} never spills to the disk, which may be full. */
    private static final int SHARE_OF_MEMORY = 16;

    private WarmUp() {}

    /** Uses the memory and disk of {@code engine}, but does not add to its metrics. */
    public static void run(Engine engine) throws IOException {
        EngineSettings own = engine.settings();
        EngineSettings defaults = EngineSettings.derive(own.memory(), own.threads(), null, null);
        Engine withoutLimits = new Engine(defaults, engine.budget(), engine.storage(), Long.MAX_VALUE);
        try {
            for (int round = 0; round < ROUNDS; round++) {
                for (SyntheticInput input : SyntheticInput.values()) {
                    SortRequest request = SortParameters.parse(new Parameters(Map.of("by", List.of(input.by()))));
                    Body body = new Body(input.open(Math.min(MAX_BYTES, own.memory() / SHARE_OF_MEMORY)), -1, "");
                    withoutLimits.sort(
                            request, body, (_, _, result) -> result.writeTo(bytes -> bytes.position(bytes.limit())));
                }
            }
            LOG.info(
                    "Warmed up on {} synthetic records", withoutLimits.metrics().total(Count.INPUT_RECORDS));
        } catch (ProblemException e) {
            // Small requests may still fit, so this is no reason not to start.
            LOG.warn("The warm-up was refused ({}), as large requests may be", e.kind());
        }
    }
}
